/* The shapes of what operations answer, in a short notation, and the same as JSON Schema.
 *
 * A shape's members are separated by spaces:
 *     name:type    always there; a bare `name` is `name:text`
 *     name?:type   sometimes left out
 *     +Shape       all the members of another shape
 * A type is text, int, number, bool, time, null, any or a shape's name, or else:
 *     type[]       a list
 *     type{}       an object whose members, of any names, have that type
 *     type[paged]  a page of a list, with its next_cursor
 *     type|type    either, as in text|null */
#ifndef SLIPWAY_DOORS_ANSWERS_H
#define SLIPWAY_DOORS_ANSWERS_H

#include "base/buffer.h"

struct shape {
    const char *name;
    const char *description;
    const char *members;
    const char *const *choices; /* in place of members: it is one of these strings */
};

/* Ended by an empty shape. */
extern const struct shape shapes[];

/* They refer to shapes at #/components/schemas/. */
void schema_of_type(struct buffer *out, const char *name, const char *type);
void schema_of_shape(struct buffer *out, const struct shape *shape);

#endif
