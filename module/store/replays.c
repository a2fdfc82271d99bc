#include "store/replays.h"

#include "base/buffer.h"

enum {
    PART_SIZE = 1024 * 1024
};

bool store_replay_find(struct ctx *cx, struct replay *replay, bool *found)
{
    struct bytes part;
    struct db_list parts = DB_LIST_OF(part);
    struct buffer answer = { .arena = cx->arena };

    if (!db_rows(
            cx, &parts,
            "SELECT request, status, sealed_answer FROM slipway_replays"
            " WHERE actor_id = ? AND key_digest = ? AND expires_at > ? ORDER BY part",
            ARGS(arg_integer(replay->actor_id), arg_digest(replay->key), arg_integer(cx->now)),
            COLS(col_digest(&replay->request), col_integer(&replay->status), col_bytes(&part))))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        part = ((const struct bytes *)parts.items)[i];
        buffer_add(&answer, part.data, part.length);
    }
    replay->sealed_answer = (struct bytes){ answer.data, answer.length };
    *found = parts.count > 0;
    return true;
}

static bool add_parts(struct ctx *cx, const struct replay *replay, int64_t expires_at)
{
    const struct bytes *answer = &replay->sealed_answer;

    for (size_t start = 0; start < answer->length; start += PART_SIZE) {
        size_t left = answer->length - start;
        struct bytes part = { (const char *)answer->data + start,
                              left < PART_SIZE ? left : PART_SIZE };

        if (!db_run(cx,
                    "INSERT INTO slipway_replays"
                    " (actor_id, key_digest, part, request, status, sealed_answer, expires_at)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?)",
                    ARGS(arg_integer(replay->actor_id), arg_digest(replay->key),
                         arg_integer(start / PART_SIZE), arg_digest(replay->request),
                         arg_integer(replay->status), arg_bytes(part), arg_integer(expires_at))))
            return false;
    }
    return true;
}

bool store_replay_add(struct ctx *cx, const struct replay *replay, int64_t expires_at)
{
    /* Deleting only on a clash, because deleting nothing locks a gap that others insert into. */
    if (add_parts(cx, replay, expires_at))
        return true;
    if (db_fault(cx) != DB_FAULT_DUPLICATE)
        return false;
    (void)error_take(cx);
    return db_run(cx, "DELETE FROM slipway_replays WHERE actor_id = ? AND key_digest = ?",
                  ARGS(arg_integer(replay->actor_id), arg_digest(replay->key))) &&
           add_parts(cx, replay, expires_at);
}
