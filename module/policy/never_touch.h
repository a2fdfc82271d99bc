/* Matching a target against the brand book's never_touch patterns, however either is spelt.
 *
 * A pattern is a path or a whole URL, in which * stands for any characters, slashes included. */
#ifndef SLIPWAY_POLICY_NEVER_TOUCH_H
#define SLIPWAY_POLICY_NEVER_TOUCH_H

#include "base/arena.h"

#include <stdbool.h>

/* The one spelling that is matched with; NULL if it is neither a path nor a URL. */
const char *never_touch_normalise(struct arena *arena, const char *pattern);

/* The spellings, ended by NULL, that a pattern may know a page or a repository's file by. */
const char *const *never_touch_url_names(struct arena *arena, const char *url);
const char *const *never_touch_file_names(struct arena *arena, const char *path);

bool never_touch_matches(const char *normalised, const char *const *names);

#endif
