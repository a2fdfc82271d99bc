#include "model/connection.h"

#include "base/url.h"

const char *const connection_type_names[] = { "wordpress", "webflow", "shopify", "notion", NULL };
const char *const connection_articles_names[] = { "publish", "draft", NULL };

struct digest connection_item_key(struct arena *arena, const struct connection *connection,
                                  const char *ref)
{
    return digest_of("item", connection_type_names[connection->type],
                     url_address(arena, connection->site_url), ref);
}
