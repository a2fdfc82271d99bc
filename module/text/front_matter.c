#include "text/front_matter.h"

#include "base/strings.h"
#include "text/characters.h"
#include "text/prose.h"

#include <stdlib.h>

static bool is_fence(const char *line, const char *fence)
{
    return strncmp(line, fence, 3) == 0 && strchr("\r\n", line[3 + strspn(line + 3, " \t")]);
}

/* The length of the `key: ` or `key =` that opens the line; 0 if none does. */
static size_t key_length(const char *line)
{
    size_t length = 0;

    while (byte_is_letter(line[length]) || byte_is_digit(line[length]) ||
           !byte_is_ascii(line[length]) || (line[length] && strchr("_-.\"", line[length])))
        length++;
    if (length == 0)
        return 0;
    length += strspn(line + length, " \t");
    return line[length] == '=' || (line[length] == ':' && strchr(" \t\r\n", line[length + 1]))
               ? length + 1
               : 0;
}

size_t front_matter_length(const char *source)
{
    const char *start = source + byte_order_mark_length(source);
    const char *fence = *start == '+' ? "+++" : "---";
    bool has_key = false;

    if (!is_fence(start, fence))
        return (size_t)(start - source);
    for (const char *line = line_after(start); *line; line = line_after(line)) {
        const char *text = line + strspn(line, " \t");

        if (is_fence(line, fence) || is_fence(line, "...")) {
            if (has_key || line == line_after(start))
                return (size_t)(line_after(line) - source);
            break;
        }
        /* Prose between two rules is not front matter. */
        has_key = has_key || key_length(text) > 0;
        if (!has_key && !strchr("#[\r\n", *text))
            break;
    }
    return (size_t)(start - source);
}

/* One word that names a file, an address or a template. */
static bool is_setting(const char *key, const char *value)
{
    static const char *const keys[] = { "slug",     "url",  "permalink", "aliases", "layout",
                                        "template", "type", "id",        "image",   NULL };

    value += strspn(value, "\"'[");
    return !strchr(value, ' ') &&
           (string_index(keys, key) >= 0 || *value == '/' || strstr(value, "://"));
}

/* Writes what the escape after a backslash stands for, and says how long it was. */
static size_t add_escape(struct buffer *prose, const char *escape)
{
    size_t digits = *escape == 'x' ? 2 : *escape == 'u' ? 4 : *escape == 'U' ? 8 : 0;
    char bytes[9] = { 0 };
    long code_point;

    if (digits == 0 || strspn(escape + 1, "0123456789abcdefABCDEF") < digits) {
        prose_add(prose, strchr("nrt_", *escape) ? " " : escape, 1);
        return 1;
    }
    memcpy(bytes, escape + 1, digits);
    code_point = strtol(bytes, NULL, 16);
    if (code_point > 0 && code_point <= 0x10FFFF && (code_point < 0xD800 || code_point > 0xDFFF))
        prose_add(prose, bytes, utf8_encode((int32_t)code_point, bytes));
    return 1 + digits;
}

static void add_value(struct buffer *prose, const char *value)
{
    const char *end = value + strlen(value);

    if (strchr("|>", *value) && end - value <= 3)
        return;
    if (end - value >= 2 && strchr("\"'", *value) && end[-1] == *value) {
        value++;
        end--;
    }
    while (value < end) {
        if (*value == '\\' && value + 1 < end) {
            value += 1 + add_escape(prose, value + 1);
        } else {
            prose_add(prose, value, 1);
            value += value[0] == '\'' && value[1] == '\'' ? 2 : 1;
        }
    }
    prose_add_text(prose, " ");
}

void front_matter_read(const char *source, size_t length, struct buffer *prose)
{
    const char *key = "";
    size_t block_indent = SIZE_MAX; /* lines indented further belong to a | or > value */

    for (const char *line = line_after(source); line_after(line) < source + length;
         line = line_after(line)) {
        char *text =
            string_trim(prose->arena, arena_copy_n(prose->arena, line, strcspn(line, "\r\n")));
        size_t indent = strspn(line, " \t");
        bool is_item = string_starts_with(text, "- ");
        size_t skipped;

        if (indent > block_indent || !*text) {
            prose_add_text(prose, text);
            prose_add_text(prose, " ");
            continue;
        }
        text += is_item ? 2 : 0;
        skipped = key_length(text);
        if (is_item || skipped > 0)
            prose_end_block(prose);
        if (skipped > 0)
            key = arena_copy_n(prose->arena, text, strcspn(text, " \t:="));
        text += skipped + strspn(text + skipped, " \t");
        block_indent = *text == '|' || *text == '>' ? indent : SIZE_MAX;
        if (*line != '#' && !is_setting(key, text))
            add_value(prose, text);
    }
    prose_end_block(prose);
}
