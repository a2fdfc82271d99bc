/* What a reader, and a reader's browser, get from a piece of markup. */
#ifndef SLIPWAY_TEXT_READING_H
#define SLIPWAY_TEXT_READING_H

#include "base/context.h"
#include "text/format.h"

struct reading {
    /* Entities decoded, inline markup and line wraps gone, image alt text in, one line a block. */
    const char *visible;
    /* One line for each script, frame, form, event handler or javascript: address; else "".
     * A line is what it is ("a script"), a tab, and its content. */
    const char *active;
    /* It was read as Markdown, and has a link, emphasis or heading in Markdown's own syntax. */
    bool uses_markdown;
};

/* Never call these with a lock held: large markup is parsed in a child process with limits on
 * time and memory. Running out is E_TOO_LARGE. */
bool text_read(struct ctx *cx, const char *source, enum text_format format,
               struct reading *reading);
/* A new article as an HTML site needs it. Front matter is left out. */
bool text_to_html(struct ctx *cx, const char *source, enum text_format format, const char **html);

#endif
