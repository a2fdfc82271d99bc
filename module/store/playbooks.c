#include "store/playbooks.h"

#include "base/db.h"

#define PAUSE_REASON(workspace, playbook) \
    "(SELECT s.reason FROM slipway_pauses s WHERE s.workspace_id = " workspace \
    " AND s.playbook = " playbook " AND s.status = ? AND s.ends_at > ? LIMIT 1)"
#define PAUSE_ARGS(cx) arg_integer(PAUSE_ACTIVE), arg_integer((cx)->now)

bool store_playbooks(struct ctx *cx, int64_t workspace_id, int64_t before, int64_t limit,
                     struct playbooks *playbooks)
{
    struct playbook row = { 0 };
    struct db_list list = DB_LIST_OF(row);

    if (!db_rows(
            cx, &list,
            "SELECT " PAUSE_REASON(
                "p.workspace_id",
                "p.slug") ","
                          " number, slug, name, body, updated_at FROM slipway_playbooks p"
                          " WHERE workspace_id = ? AND number < ? ORDER BY number DESC LIMIT ?",
            ARGS(PAUSE_ARGS(cx), arg_integer(workspace_id), arg_integer(before),
                 arg_integer(limit)),
            COLS(col_text(&row.pause_reason), col_integer(&row.number), col_text(&row.slug),
                 col_text(&row.name), col_text(&row.body), col_integer(&row.updated_at))))
        return false;
    *playbooks = (struct playbooks){ list.items, list.count };
    return true;
}

bool store_playbook(struct ctx *cx, int64_t workspace_id, const char *slug,
                    struct playbook *playbook)
{
    *playbook = (struct playbook){ .slug = slug };
    return db_row(cx, NULL,
                  "SELECT " PAUSE_REASON(
                      "w.id", "?") ", p.name, p.body, p.updated_at"
                                   " FROM slipway_workspaces w LEFT JOIN slipway_playbooks p"
                                   " ON p.workspace_id = w.id AND p.slug = ? WHERE w.id = ?",
                  ARGS(arg_text(slug), PAUSE_ARGS(cx), arg_text(slug), arg_integer(workspace_id)),
                  COLS(col_text(&playbook->pause_reason), col_text(&playbook->name),
                       col_text(&playbook->body), col_integer(&playbook->updated_at)));
}

bool store_playbook_save(struct ctx *cx, int64_t workspace_id, const struct playbook *playbook)
{
    return db_run(cx,
                  "INSERT INTO slipway_playbooks (workspace_id, slug, name, body, updated_at)"
                  " VALUES (?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE name = VALUES(name),"
                  " body = VALUES(body), updated_at = VALUES(updated_at)",
                  ARGS(arg_integer(workspace_id), arg_text(playbook->slug),
                       arg_text(playbook->name), arg_text(playbook->body), arg_integer(cx->now)));
}

bool store_playbook_delete(struct ctx *cx, int64_t workspace_id, const char *slug)
{
    return db_run(cx, "DELETE FROM slipway_playbooks WHERE workspace_id = ? AND slug = ?",
                  ARGS(arg_integer(workspace_id), arg_text(slug)));
}

bool store_run_add(struct ctx *cx, int64_t workspace_id, const struct run *run)
{
    return db_run(cx,
                  "INSERT INTO slipway_runs"
                  " (workspace_id, id, playbook, automation, started_by, created_at)"
                  " VALUES (?, ?, ?, ?, ?, ?)",
                  ARGS(arg_integer(workspace_id), arg_text(run->id), arg_text(run->playbook),
                       arg_text(run->automation), arg_text(run->started_by), arg_integer(cx->now)));
}

bool store_run(struct ctx *cx, int64_t workspace_id, struct run *run, const char **pause_reason,
               bool *found)
{
    return db_row(cx, found,
                  "SELECT " PAUSE_REASON(
                      "r.workspace_id",
                      "r.playbook") ", r.playbook"
                                    " FROM slipway_runs r WHERE r.workspace_id = ? AND r.id = ?",
                  ARGS(PAUSE_ARGS(cx), arg_integer(workspace_id), arg_text(run->id)),
                  COLS(col_text(pause_reason), col_text(&run->playbook)));
}
