/* Writing JSON straight into a buffer. Commas take care of themselves.
 *
 * `name` is the member's name, or NULL for an array's item or the document itself. It is written
 * as it stands, so it must be ours; for anyone else's, call put_name and then pass NULL. */
#ifndef SLIPWAY_BASE_JSON_WRITER_H
#define SLIPWAY_BASE_JSON_WRITER_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

void put_name(struct buffer *out, const char *name);

void put_object(struct buffer *out, const char *name);
void end_object(struct buffer *out);
void put_array(struct buffer *out, const char *name);
void end_array(struct buffer *out);

void put_null(struct buffer *out, const char *name);
void put_boolean(struct buffer *out, const char *name, bool value);
void put_integer(struct buffer *out, const char *name, int64_t value);
/* Valid UTF-8. NULL is written as null. */
void put_text(struct buffer *out, const char *name, const char *text);
void put_text_n(struct buffer *out, const char *name, const char *text, size_t length);
/* What these functions wrote into another buffer, as a string. */
void put_json_as_text(struct buffer *out, const char *name, const struct buffer *json);
/* RFC 3339. 0 is written as null. */
void put_time(struct buffer *out, const char *name, int64_t when);
/* Text that is already JSON. NULL is written as null. */
void put_json(struct buffer *out, const char *name, const char *json);

#endif
