/* Recognising what a browser would run, and listing it as struct reading's `active` does. */
#ifndef SLIPWAY_TEXT_ACTIVE_H
#define SLIPWAY_TEXT_ACTIVE_H

#include "base/buffer.h"

#include <stdbool.h>

/* What an element of this name is, such as "a script"; NULL when it is harmless. */
const char *active_element(const char *name, size_t length);

/* Adds one line. */
void active_add(struct buffer *active, const char *what, const char *content);

/* Each adds a line if there is cause. Names are in lower case, and entities are decoded. */
void active_check_attribute(struct buffer *active, const char *element, const char *name,
                            const char *value);
/* Text that would be active inside a tag, or once its tag was finished: a draft may be any part of
 * a page. With `whole_tags`, finished tags count as well. */
void active_check_fragment(struct buffer *active, const char *text, bool whole_tags);

#endif
