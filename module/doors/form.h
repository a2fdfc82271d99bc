/* The percent-encoded parts of a request: path segments, queries and forms. */
#ifndef SLIPWAY_DOORS_FORM_H
#define SLIPWAY_DOORS_FORM_H

#include "base/json.h"

/* Adds each name=value pair of a query or form to `object`, as a string. */
bool form_read(struct ctx *cx, const char *encoded, struct json *object);

/* Whether `path` fits `pattern`, in which each `{name}` stands for one segment. */
bool path_matches(const char *pattern, const char *path);
/* Adds the segments of a path that fits to `object`, under their names. */
bool path_read(struct ctx *cx, const char *pattern, const char *path, struct json *object);

#endif
