#include "text/shortcodes.h"

#include "text/characters.h"
#include "text/prose.h"

static size_t name_length(const char *text)
{
    return byte_is_letter(*text) ? strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-") : 0;
}

static bool has_any(const char *name, size_t length, const char *const *parts)
{
    for (; *parts; parts++)
        if (memmem(name, length, *parts, strlen(*parts)))
            return true;
    return false;
}

static bool is_wording(const char *name, size_t length, const char *value, size_t value_length)
{
    static const char *const settings[] = { "class", "style", "css",  "url",   "link", "href",
                                            "src",   "color", "size", "align", NULL };
    static const char *const wordings[] = { "title", "text",  "label",   "caption", "head",
                                            "alt",   "price", "content", "desc",    NULL };

    if (has_any(name, length, settings))
        return false;
    for (size_t i = 0; i < value_length; i++)
        if (value[i] == ' ' || value[i] == '$' || !byte_is_ascii(value[i]))
            return true;
    return has_any(name, length, wordings);
}

/* Reads ` name="value"` pairs up to the closing bracket, and returns what follows that; NULL if
 * anything else is there. Wording goes to `prose`, if there is one. */
static const char *read_attributes(const char *at, struct buffer *prose)
{
    while (*at == ' ' && name_length(at + 1) > 0) {
        const char *name = at + 1;
        size_t length = name_length(name);
        const char *value = name + length + 1;
        char stops[] = " []\n";
        bool is_quoted;

        if (name[length] != '=')
            return NULL;
        is_quoted = *value == '"' || *value == '\'';
        if (is_quoted)
            stops[0] = *value++;
        at = value + strcspn(value, stops);
        if (is_quoted && *at != stops[0])
            return NULL;
        if (prose && is_wording(name, length, value, (size_t)(at - value))) {
            prose_add(prose, value, (size_t)(at - value));
            prose_end_block(prose);
        }
        at += is_quoted;
    }
    at += strspn(at, " /");
    return *at == ']' ? at + 1 : NULL;
}

/* A bare [name] needs an underscore, or its closing tag as the next bracket. */
static bool is_shortcode(const char *bracket)
{
    const char *name = bracket + 1 + (bracket[1] == '/');
    size_t length = name_length(name);
    const char *next;

    if (length == 0 || !read_attributes(name + length, NULL))
        return false;
    if (bracket[1] == '/' || memchr(name, '_', length) || memchr(name, '=', strcspn(name, "]")))
        return true;
    next = name + strcspn(name, "[");
    return *next && next[1] == '/' && strncmp(next + 2, name, length) == 0;
}

const char *shortcodes_remove(struct arena *arena, const char *visible)
{
    struct buffer prose = { .arena = arena };

    if (!strchr(visible, '['))
        return visible;
    while (*visible) {
        size_t length = 1 + strcspn(visible + 1, "[\n");

        if (*visible == '\n') {
            prose_end_block(&prose);
        } else if (*visible == '[' && is_shortcode(visible)) {
            visible += 1 + (visible[1] == '/');
            prose_end_block(&prose);
            visible = read_attributes(visible + name_length(visible), &prose);
            continue;
        }
        prose_add(&prose, visible, length);
        visible += length;
    }
    return prose_text(&prose);
}
