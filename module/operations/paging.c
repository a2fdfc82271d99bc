#include "operations/paging.h"

#include "base/json_writer.h"
#include "base/strings.h"

#include <inttypes.h>

const struct field paging_fields[] = { PAGING_FIELDS(struct paging_input), { 0 } };

/* The position, and a signature that shows that we issued it, for this list. */
static bool make_cursor(struct call *call, int64_t position, const char **cursor)
{
    struct ctx *cx = call->cx;
    const char *number = arena_format(cx->arena, "%" PRId64, position);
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

    *paging = (struct paging){ limit == ABSENT ? DEFAULT_LIMIT : limit, INT64_MAX };
    if (!cursor)
        return true;
    if (string_to_integer(arena_copy_n(cx->arena, cursor, strcspn(cursor, "_")),
                          &paging->position) &&
        !make_cursor(call, paging->position, &issued))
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

    if (rows_read > (size_t)paging->limit && !make_cursor(call, last_position, &cursor))
        return false;
    end_array(&call->out);
    put_text(&call->out, "next_cursor", cursor);
    end_object(&call->out);
    return true;
}
