#include "base/html_writer.h"

#include <stdint.h>
#include <stdlib.h>

static void add_escaped(struct buffer *out, const char *text, size_t length)
{
    static const char *const entities[UINT8_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"
    };
    size_t plain = 0;

    for (size_t i = 0; i < length; i++) {
        const char *entity = entities[(unsigned char)text[i]];

        if (entity) {
            buffer_add(out, text + plain, i - plain);
            buffer_add_text(out, entity);
            plain = i + 1;
        }
    }
    buffer_add(out, text + plain, length - plain);
}

static void add_text(struct buffer *out, const char *text, size_t most)
{
    if (text)
        add_escaped(out, text, strnlen(text, most));
}

/* Says how many characters the conversion has, after its percent sign. */
static size_t convert(struct buffer *out, const char *conversion, va_list *arguments)
{
    size_t length = strspn(conversion, ".*lz") + 1;
    size_t most = *conversion == '.' ? (size_t)va_arg(*arguments, int) : SIZE_MAX / 2;
    char kind = conversion[length - 1];

    if (kind == 's')
        add_text(out, va_arg(*arguments, const char *), most);
    else if (kind == 'd' && length == 1)
        buffer_format(out, "%d", va_arg(*arguments, int));
    else if (kind == 'd')
        buffer_format(out, "%lld", (long long)va_arg(*arguments, int64_t));
    else if (kind == 'u' && *conversion == 'z')
        buffer_format(out, "%zu", va_arg(*arguments, size_t));
    else if (kind == '%')
        buffer_add_char(out, '%');
    else
        abort();
    return length;
}

void html(struct html *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    while (*format) {
        size_t length = strcspn(format, "%");

        buffer_add(&out->markup, format, length);
        format += length;
        if (*format)
            format += 1 + convert(&out->markup, format + 1, &arguments);
    }
    va_end(arguments);
}

void html_add(struct html *out, const struct html *more)
{
    if (more->markup.length > 0)
        buffer_add(&out->markup, more->markup.data, more->markup.length);
}
