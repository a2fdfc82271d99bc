/* Where OAuth may send an owner's browser, with a code. */
#ifndef SLIPWAY_POLICY_REDIRECTS_H
#define SLIPWAY_POLICY_REDIRECTS_H

#include "base/arena.h"

#include <stdbool.h>

/* https, http on the owner's own computer, or an app's own scheme; with no fragment. */
bool redirect_is_allowed(struct arena *arena, const char *uri);

/* Whether it is exactly one of the lines of `registered`, though on loopback any port will do. */
bool redirect_is_registered(struct arena *arena, const char *registered, const char *uri);

/* Who gets the code, for an allowed address: its host, or an app's scheme, as in "cursor:". */
const char *redirect_host(struct arena *arena, const char *uri);
/* Whether that is a program on the owner's own computer. */
bool redirect_is_local(struct arena *arena, const char *uri);

#endif
