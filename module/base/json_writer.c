#include "base/json_writer.h"

#include "base/calendar.h"

/* Writes the comma and name that come before a value, and leaves room for `size` bytes of it. */
static char *begin_value(struct buffer *out, const char *name, size_t size)
{
    size_t name_length = name ? strlen(name) : 0;
    char *at = buffer_room(out, name_length + sizeof ",\"\":" + size);

    if (out->length > 0 && at[-1] != '{' && at[-1] != '[' && at[-1] != ':')
        *at++ = ',';
    if (name) {
        *at++ = '"';
        at = mempcpy(at, name, name_length);
        *at++ = '"';
        *at++ = ':';
    }
    return at;
}

static void put_verbatim(struct buffer *out, const char *name, const char *text, size_t length)
{
    char *end = mempcpy(begin_value(out, name, length), text, length);

    out->length = (size_t)(end - out->data);
}

void put_name(struct buffer *out, const char *name)
{
    put_text(out, NULL, name);
    buffer_add_char(out, ':');
}

void put_object(struct buffer *out, const char *name)
{
    put_verbatim(out, name, "{", 1);
}

void end_object(struct buffer *out)
{
    buffer_add_char(out, '}');
}

void put_array(struct buffer *out, const char *name)
{
    put_verbatim(out, name, "[", 1);
}

void end_array(struct buffer *out)
{
    buffer_add_char(out, ']');
}

void put_null(struct buffer *out, const char *name)
{
    put_verbatim(out, name, "null", strlen("null"));
}

void put_json(struct buffer *out, const char *name, const char *json)
{
    if (json)
        put_verbatim(out, name, json, strlen(json));
    else
        put_null(out, name);
}

void put_boolean(struct buffer *out, const char *name, bool value)
{
    put_json(out, name, value ? "true" : "false");
}

void put_integer(struct buffer *out, const char *name, int64_t value)
{
    char digits[24];
    char *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        *--first = '-';
    put_verbatim(out, name, first, (size_t)(digits + sizeof digits - first));
}

static void add_escape(struct buffer *out, char character)
{
    static const char plain[] = "\"\\\n\r\t";
    static const char escaped[] = "\"\\nrt";
    const char *known = memchr(plain, character, sizeof plain - 1);

    if (known)
        buffer_add(out, (char[]){ '\\', escaped[known - plain] }, 2);
    else
        buffer_add(out,
                   (char[]){ '\\', 'u', '0', '0', "01"[character >> 4],
                             "0123456789abcdef"[character & 15] },
                   6);
}

static bool needs_escape(char character)
{
    return (unsigned char)character < ' ' || character == '"' || character == '\\';
}

/* The same question of eight bytes at once. */
static bool any_needs_escape(const char *bytes)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word;
    uint64_t below;

    memcpy(&word, bytes, sizeof word);
    below = (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return (below & ~word & ones * 0x80) != 0;
}

void put_text_n(struct buffer *out, const char *name, const char *text, size_t length)
{
    const char *end = text + length;
    char *quote = begin_value(out, name, length + length / 16 + 2);

    *quote = '"';
    out->length = (size_t)(quote + 1 - out->data);
    while (text < end) {
        const char *stop = text;

        while (end - stop >= 8 && !any_needs_escape(stop))
            stop += 8;
        while (stop < end && !needs_escape(*stop))
            stop++;
        buffer_add(out, text, (size_t)(stop - text));
        if (stop < end)
            add_escape(out, *stop++);
        text = stop;
    }
    buffer_add_char(out, '"');
}

void put_text(struct buffer *out, const char *name, const char *text)
{
    if (text)
        put_text_n(out, name, text, strlen(text));
    else
        put_null(out, name);
}

/* Such text is thick with quotes and has no control character, which suits a loop without
 * branches better than put_text's search for the next escape. */
void put_json_as_text(struct buffer *out, const char *name, const struct buffer *json)
{
    char *at = begin_value(out, name, 2 * json->length + 2);

    *at++ = '"';
    for (const char *next = json->data, *end = next + json->length; next < end; next++) {
        char character = *next;

        *at = '\\';
        at += (character == '"') | (character == '\\');
        *at++ = character;
    }
    *at++ = '"';
    out->length = (size_t)(at - out->data);
}

void put_time(struct buffer *out, const char *name, int64_t when)
{
    char quoted[RFC3339_LENGTH + 2];

    if (when == 0) {
        put_null(out, name);
        return;
    }
    quoted[0] = quoted[sizeof quoted - 1] = '"';
    calendar_rfc3339(when, quoted + 1);
    put_verbatim(out, name, quoted, sizeof quoted);
}
