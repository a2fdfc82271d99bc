#include "store/sessions.h"

#include "base/clock.h"

bool store_caller(struct ctx *cx, struct caller *caller)
{
    return db_row(cx, &caller->found, "SELECT " CALLER_COLUMNS FROM_CALLER WHERE_CALLER,
                  ARGS(CALLER_ARGS(cx, caller)), COLS(CALLER_COLS(caller->session)));
}

bool store_session_read(struct ctx *cx, struct session *session)
{
    struct workspace *workspace = &session->workspace;
    struct actor *actor = &session->actor;
    int64_t actor_id;
    bool found;

    session->set_in_hand = NULL;
    if (!db_row(
            cx, &found,
            "SELECT " WORKSPACE_COLUMNS ", a.id, a.role, a.scopes,"
            " IF(w.week_ends_at > ?, w.week_set, 0),"
            " (SELECT MAX(last_event) FROM slipway_history WHERE workspace_id = ?)"
            " FROM slipway_installation i JOIN slipway_workspaces w USE INDEX (PRIMARY) ON w.id = ?"
            " LEFT JOIN slipway_actors a USE INDEX (PRIMARY) ON a.id = ? AND a.workspace_id = "
            "w.id" WHERE_CALLER,
            ARGS(arg_integer(cx->now), arg_integer(workspace->id), arg_integer(workspace->id),
                 arg_integer(actor->id)),
            COLS(WORKSPACE_COLS(workspace), col_integer(&actor_id), col_integer(&actor->role),
                 col_integer(&actor->scopes), col_integer(&session->growing_set),
                 col_integer(&session->last_event))))
        return false;
    if (!found)
        return store_schema_check(cx) && fail(cx, E_NOT_FOUND, "There is no such workspace.");
    return actor_id == actor->id ||
           fail(cx, E_UNAUTHORIZED, "This key or sign-in has just been revoked.");
}

bool store_session_lock(struct ctx *cx, struct session *session)
{
    return db_begin(cx) &&
           db_run(cx, "UPDATE slipway_workspaces SET writes = writes + 1 WHERE id = ?",
                  ARGS(arg_integer(session->workspace.id))) &&
           store_session_read(cx, session);
}

bool store_write_count(struct ctx *cx, int64_t actor_id, int64_t limit, int64_t *wait)
{
    int64_t earliest = cx->now - MINUTE + 1;
    int64_t began_at;

    /* A minute that begins far in the future is left from a clock that was wrong. */
    if (!db_run(cx,
                "UPDATE slipway_actors"
                " SET minute_writes = IF(minute_began_at BETWEEN ? AND ?, minute_writes + 1, 1),"
                " minute_began_at = IF(minute_writes = 1, ?, minute_began_at)"
                " WHERE id = ? AND (minute_writes < ? OR minute_began_at NOT BETWEEN ? AND ?)",
                ARGS(arg_integer(earliest), arg_integer(cx->now + MINUTE), arg_integer(cx->now),
                     arg_integer(actor_id), arg_integer(limit), arg_integer(earliest),
                     arg_integer(cx->now + MINUTE))))
        return false;
    *wait = 0;
    if (db_matched(cx) > 0)
        return true;
    if (!db_row(cx, NULL, "SELECT minute_began_at FROM slipway_actors WHERE id = ?",
                ARGS(arg_integer(actor_id)), COLS(col_integer(&began_at))))
        return false;
    *wait = began_at + MINUTE - cx->now;
    return true;
}
