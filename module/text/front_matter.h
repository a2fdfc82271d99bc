/* The YAML or TOML block that opens a static site's page. */
#ifndef SLIPWAY_TEXT_FRONT_MATTER_H
#define SLIPWAY_TEXT_FRONT_MATTER_H

#include "base/buffer.h"

/* How many bytes come before the body: a byte-order mark, and front matter with both fences. */
size_t front_matter_length(const char *source);

/* Adds to `prose` the values that may reach a reader, a block each. */
void front_matter_read(const char *source, size_t length, struct buffer *prose);

#endif
