#include "policy/redirects.h"

#include "base/strings.h"
#include "base/url.h"

#include <string.h>

#define SCHEME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789+-."

/* These mean something to a browser, so none is an app's own. */
static const char *const browser_schemes[] = {
    "http:",  "https:", "javascript:", "vbscript:", "data:",       "file:",        "blob:",
    "about:", "ftp:",   "ws:",         "wss:",      "filesystem:", "view-source:", NULL
};
static const char *const loopback_hosts[] = { "localhost", "127.0.0.1", "[::1]", NULL };

static bool split_loopback(struct arena *arena, const char *uri, struct url_parts *parts)
{
    return url_split(arena, uri, parts) && string_index(loopback_hosts, parts->host) >= 0;
}

const char *redirect_host(struct arena *arena, const char *uri)
{
    struct url_parts parts;

    if (url_split(arena, uri, &parts))
        return parts.host;
    return arena_copy_n(arena, uri, strspn(uri, SCHEME_LETTERS) + 1);
}

bool redirect_is_local(struct arena *arena, const char *uri)
{
    struct url_parts parts;

    return !url_is_valid(arena, uri) || split_loopback(arena, uri, &parts);
}

bool redirect_is_allowed(struct arena *arena, const char *uri)
{
    size_t scheme_length = strspn(uri, SCHEME_LETTERS);
    struct url_parts parts;

    /* Only characters that every browser reads as we do. */
    for (const char *c = uri; *c; c++)
        if ((unsigned char)*c <= ' ' || (unsigned char)*c > '~' || strchr("#\\", *c))
            return false;
    if (*uri < 'a' || *uri > 'z' || !string_starts_with(uri + scheme_length, ":/"))
        return false;
    if (url_split(arena, uri, &parts))
        return string_starts_with(uri, "https://") ||
               (string_starts_with(uri, "http://") && split_loopback(arena, uri, &parts));
    return string_index(browser_schemes, redirect_host(arena, uri)) < 0;
}

static bool differ_only_in_loopback_port(struct arena *arena, const char *one, const char *other)
{
    struct url_parts a;
    struct url_parts b;

    return split_loopback(arena, one, &a) && split_loopback(arena, other, &b) &&
           a.secure == b.secure && string_equal(a.host, b.host) && string_equal(a.path, b.path) &&
           string_equal(a.query, b.query);
}

bool redirect_is_registered(struct arena *arena, const char *registered, const char *uri)
{
    for (char *rest = arena_copy(arena, registered); rest;) {
        const char *line = strsep(&rest, "\n");

        if (string_equal(line, uri) || differ_only_in_loopback_port(arena, line, uri))
            return redirect_is_allowed(arena, uri);
    }
    return false;
}
