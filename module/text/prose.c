#include "text/prose.h"

#include "text/characters.h"

void prose_add(struct buffer *prose, const char *text, size_t length)
{
    char *out = buffer_room(prose, length);
    bool after_space = prose->length == 0 || byte_is_space(out[-1]);

    for (size_t i = 0; i < length; i++) {
        bool is_space = byte_is_space(text[i]);

        *out = (char)(is_space ? ' ' : text[i]);
        out += !(is_space & after_space);
        after_space = is_space;
    }
    prose->length = (size_t)(out - prose->data);
}

void prose_add_text(struct buffer *prose, const char *text)
{
    prose_add(prose, text, strlen(text));
}

void prose_add_paragraphs(struct buffer *prose, const char *text)
{
    while (*text) {
        size_t length = (size_t)(line_after(text) - text);
        char after_blanks;

        prose_add(prose, text, length);
        text += length;
        after_blanks = text[strspn(text, " \t")];
        if (after_blanks == '\n' || after_blanks == '\r')
            prose_end_block(prose);
    }
}

void prose_end_block(struct buffer *prose)
{
    if (prose->length > 0 && byte_is_space(prose->data[prose->length - 1]))
        prose->length--;
    if (prose->length > 0)
        buffer_add_char(prose, '\n');
}

const char *prose_text(struct buffer *prose)
{
    prose_end_block(prose);
    if (prose->length > 0)
        prose->length--;
    return buffer_text(prose);
}
