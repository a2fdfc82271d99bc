/* Web addresses. */
#ifndef SLIPWAY_BASE_URL_H
#define SLIPWAY_BASE_URL_H

#include "base/arena.h"

#include <stdbool.h>

/* An absolute http or https URL, with a host and without a user name or password. */
bool url_is_valid(struct arena *arena, const char *url);

/* One spelling for all the spellings of a valid URL, as `host[:port]/path[?query]`: no scheme,
 * "www.", default port, fragment, dot segment, doubled or trailing slash, index file or tracking
 * parameter; percent-escapes decoded; one letter case and Unicode form. For comparing only. */
const char *url_address(struct arena *arena, const char *url);

/* Whether `address` is `site` or lies under it, on a path boundary. Both are from url_address. */
bool url_address_within(const char *address, const char *site);

/* The path and query of a valid URL as it was spelt, such as "/pricing". */
const char *url_path(struct arena *arena, const char *url);

/* For one path segment or query value. */
const char *url_encode(struct arena *arena, const char *text);

#endif
