#include "doors/app/visit.h"

#include "base/config.h"
#include "doors/app/cookies.h"

#include <strings.h>

const char *visit_parameter(const struct visit *visit, const char *name)
{
    const char *value = json_string(json_member(visit->parameters, name));

    return value && *value ? value : NULL;
}

const struct seat *visit_find_seat(const struct visit *visit, const char *slug)
{
    for (size_t i = 0; slug && i < visit->seats.count; i++)
        if (strcasecmp(visit->seats.items[i].slug, slug) == 0)
            return &visit->seats.items[i];
    return NULL;
}

bool seat_may(const struct seat *seat, enum right right)
{
    return policy_right(&seat->session.actor, right).code == E_NONE;
}

const char *link_to(const struct visit *visit, const char *format, ...)
{
    va_list arguments;
    const char *path;

    va_start(arguments, format);
    path = arena_vformat(visit->cx->arena, format, arguments);
    va_end(arguments);
    return config_path(visit->cx, path);
}

const char *link_in(const struct visit *visit, const struct seat *seat, const char *format, ...)
{
    va_list arguments;
    const char *path;

    va_start(arguments, format);
    path = arena_vformat(visit->cx->arena, format, arguments);
    va_end(arguments);
    return link_to(visit, "/w/%s%s", seat->slug, path);
}

bool visit_redirect(struct visit *visit, const char *href, const char *flash)
{
    if (flash && !flash_keep(visit, flash, false))
        return false;
    visit->response->status = 303;
    response_header(visit->response, "Location", href);
    return true;
}

bool visit_reload(struct visit *visit, const char *flash)
{
    return visit_redirect(visit, config_path(visit->cx, visit->address), flash);
}

bool visit_warn(struct visit *visit, const char *href, const char *warning)
{
    return flash_keep(visit, warning, true) && visit_redirect(visit, href, NULL);
}
