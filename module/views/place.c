#include "views/place.h"

#include "base/url.h"

const char *place_label(struct arena *arena, const struct change *change)
{
    const char *label = target_label(arena, &change->target);
    struct url_parts parts;

    if (change_lane(change) == LANE_OWN_SITE || !change->target.url ||
        !url_split(arena, change->target.url, &parts))
        return label;
    return arena_format(arena, "%s%s", parts.host, label);
}
