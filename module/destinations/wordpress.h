/* WordPress, through its REST API. A ref is an item's route without "/wp/v2/", such as "pages/7".
 */
#ifndef SLIPWAY_DESTINATIONS_WORDPRESS_H
#define SLIPWAY_DESTINATIONS_WORDPRESS_H

#include "destinations/service.h"

extern const struct destination wordpress_destination;

/* The rest is shared by the wordpress*.c files only. */

#define NEEDS_AN_EDITOR "Connect as an Editor or Administrator."

/* Asks for what wordpress_read_item needs, and spares the site from rendering anything. */
#define ITEM_QUERY \
    "context=edit&_fields=id,status,link,slug,password,modified_gmt,permalink_template," \
    "title.raw,content.raw,excerpt.raw,slipway_seo,_links"

/* `route` is a ref, a collection such as "pages", or a whole route with its leading slash. With a
 * body it is a POST. */
enum outcome wordpress_call(struct ctx *cx, const struct site *site, const char *route,
                            const char *query, const char *body, struct service_answer *answer);
/* A GET whose answer must be an array. */
enum outcome wordpress_list(struct ctx *cx, const struct site *site, const char *route,
                            const char *query, struct json **items);
enum outcome wordpress_unexpected(struct ctx *cx, const struct site *site, enum outcome outcome);

/* Whether WordPress would store the item's HTML unfiltered if this user saved it. */
bool wordpress_keeps_html(const struct json *item);
/* The item's public address on the connection's site; NULL when it has none. */
const char *wordpress_item_url(struct arena *arena, const struct site *site,
                               const struct json *item);
enum outcome wordpress_read_item(struct ctx *cx, const struct site *site, const char *collection,
                                 const struct json *item, struct page *page);

/* The site's URL without a slash at its end. */
const char *wordpress_home(struct arena *arena, const struct site *site);
/* The slug that a URL on the site asks for; NULL for the home page, or for no URL. */
const char *wordpress_slug(struct arena *arena, const struct site *site, const char *url);

enum outcome wordpress_find(struct ctx *cx, const struct site *site, const struct target *target,
                            struct page *page);
enum outcome wordpress_find_rival(struct ctx *cx, const struct site *site,
                                  const struct article *article, struct page *page);
enum outcome wordpress_search(struct ctx *cx, const struct site *site, struct page_search *search);

#endif
