/* Visible text as it is collected: single spaces, one line a block, no empty line. */
#ifndef SLIPWAY_TEXT_PROSE_H
#define SLIPWAY_TEXT_PROSE_H

#include "base/buffer.h"

#include <stdbool.h>

/* Any white space, line ends included, is a space. */
void prose_add(struct buffer *prose, const char *text, size_t length);
void prose_add_text(struct buffer *prose, const char *text);
/* The same, except that an empty line ends the block. */
void prose_add_paragraphs(struct buffer *prose, const char *text);
void prose_end_block(struct buffer *prose);
/* What was collected, with no line end after the last block. */
const char *prose_text(struct buffer *prose);

#endif
