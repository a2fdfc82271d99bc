/* The app's door: a cookie and a form in, an operation, a page out. */
#ifndef SLIPWAY_DOORS_APP_APP_H
#define SLIPWAY_DOORS_APP_APP_H

#include "doors/app/visit.h"

/* Whether a path is the app's: it has a page there, or no other door claims it. */
bool app_has(const char *path);
void app_serve(struct ctx *cx, const struct request *request, struct response *response);

/* Whether a path and query lead to one of our pages, and so are safe to redirect to. */
bool app_address_is_ours(struct arena *arena, const char *address);
/* Draws the page at such an address instead, with `fields` back in their form. */
void app_resume(struct visit *visit, const char *address, struct json *fields);

#endif
