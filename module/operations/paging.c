#include "operations/paging.h"

#include "base/json_writer.h"
#include "base/strings.h"
#include "base/url.h"

#include <inttypes.h>

const struct field paging_fields[] = { PAGING_FIELDS(struct paging_input), { 0 } };

/* Keeps percent signs out of a cursor, which then needs no escaping in a query. */
static const char *swap(struct arena *arena, const char *text, char from, char to)
{
    char *copy = arena_copy(arena, text);

    for (char *at = copy; (at = strchr(at, from));)
        *at = to;
    return copy;
}

/* The position, and a signature that shows that we issued it, for this list. */
static bool make_cursor(struct call *call, int64_t position, const char *mark, const char **cursor)
{
    struct ctx *cx = call->cx;
    const char *number =
        arena_format(cx->arena, "%" PRId64 "%s%s", position, mark ? "." : "",
                     mark ? swap(cx->arena, url_encode(cx->arena, mark), '%', '~') : "");
    struct digest signature;

    if (!key_file_sign(cx, call->operation->name, number, &signature))
        return false;
    *cursor = arena_format(cx->arena, "%s_%.24s", number, digest_hex(cx->arena, signature));
    return true;
}

bool paging_read(struct call *call, int64_t limit, const char *cursor, struct paging *paging)
{
    struct ctx *cx = call->cx;
    const char *issued = NULL;
    const char *mark;

    *paging = (struct paging){ limit == ABSENT ? DEFAULT_LIMIT : limit, INT64_MAX };
    if (!cursor)
        return true;
    mark = cursor + strcspn(cursor, "._");
    if (*mark == '.' && strchr(mark, '_'))
        paging->mark = url_decode(
            cx->arena,
            swap(cx->arena,
                 arena_copy_n(cx->arena, mark + 1, (size_t)(strrchr(mark, '_') - mark - 1)), '~',
                 '%'));
    if (string_to_integer(arena_copy_n(cx->arena, cursor, (size_t)(mark - cursor)),
                          &paging->position) &&
        !make_cursor(call, paging->position, paging->mark, &issued))
        return false;
    return string_equal(cursor, issued) ||
           fail_field(cx, E_INVALID, "cursor",
                      "`cursor` is not one that this list gave out. Pass a next_cursor unchanged.");
}

size_t paging_begin(struct call *call, const struct paging *paging, size_t rows_read)
{
    put_object(&call->out, NULL);
    put_array(&call->out, "data");
    return rows_read < (size_t)paging->limit ? rows_read : (size_t)paging->limit;
}

bool paging_end(struct call *call, const struct paging *paging, size_t rows_read,
                int64_t last_position)
{
    const char *cursor = NULL;

    if (rows_read > (size_t)paging->limit &&
        !make_cursor(call, last_position, paging->mark, &cursor))
        return false;
    end_array(&call->out);
    put_text(&call->out, "next_cursor", cursor);
    end_object(&call->out);
    return true;
}
