/* The two parsers. Call these only from a job under guard_run. */
#ifndef SLIPWAY_TEXT_MARKUP_H
#define SLIPWAY_TEXT_MARKUP_H

#include "base/buffer.h"
#include "text/format.h"

#include <stdbool.h>

struct source {
    const char *text;
    enum text_format format;
};

/* A struct reading in the making. */
struct reader {
    struct buffer visible;
    struct buffer active;
    bool uses_markdown;
};

static inline struct reader reader_start(struct arena *arena)
{
    return (struct reader){ .visible = { arena }, .active = { arena } };
}

void html_read(struct reader *reader, const char *source);
void markdown_read(struct reader *reader, const char *source);
/* Raw HTML is kept. */
const char *markdown_to_html(const char *source);

struct heading {
    size_t start;     /* where its markup starts in the source */
    const char *text; /* as a reader sees it */
};

/* Each adds struct headings, in the order of the source. */
void html_headings(struct buffer *headings, const char *source);
void markdown_headings(struct buffer *headings, const char *source);

#endif
