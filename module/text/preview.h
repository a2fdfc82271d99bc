/* A draft, drawn for a person to read inside a page of ours. */
#ifndef SLIPWAY_TEXT_PREVIEW_H
#define SLIPWAY_TEXT_PREVIEW_H

#include "base/context.h"
#include "base/html_writer.h"
#include "text/format.h"

/* Rebuilds it from a short list of elements, with none of its own attributes: it runs nothing,
 * loads nothing and has no styles or controls. Links and images show their addresses, and hidden
 * text shows too. It belongs in an <article> that is inside no list, table or quotation.
 * Like text_read, never call it with a lock held, and it may fail with E_TOO_LARGE. */
bool text_preview(struct ctx *cx, const char *source, enum text_format format, struct html *out);

#endif
