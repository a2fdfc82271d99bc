#include "store/texts.h"

#include "base/db.h"
#include "base/strings.h"

bool store_text_keep(struct ctx *cx, int64_t workspace_id, const char *text, int64_t expires_at,
                     struct digest *digest)
{
    int64_t kept_until;
    bool found;

    *digest = digest_of(text);
    if (!db_row(cx, &found,
                "SELECT expires_at FROM slipway_texts WHERE workspace_id = ? AND digest = ?",
                ARGS(arg_integer(workspace_id), arg_digest(*digest)),
                COLS(col_integer(&kept_until))))
        return false;
    if (found && kept_until == FOR_GOOD)
        return true;
    /* An insert even when it was found, since pruning does not take the workspace's lock. */
    return db_run(cx,
                  "INSERT INTO slipway_texts (workspace_id, digest, body, expires_at)"
                  " VALUES (?, ?, ?, ?) ON DUPLICATE KEY UPDATE expires_at = VALUES(expires_at)",
                  ARGS(arg_integer(workspace_id), arg_digest(*digest), arg_text(text),
                       arg_optional(expires_at)));
}

bool store_text(struct ctx *cx, int64_t workspace_id, struct digest digest, const char **text)
{
    return db_row(cx, NULL, "SELECT body FROM slipway_texts WHERE workspace_id = ? AND digest = ?",
                  ARGS(arg_integer(workspace_id), arg_digest(digest)), COLS(col_text(text)));
}

bool store_snapshot_keep(struct ctx *cx, int64_t workspace_id, const struct snapshot_field *field,
                         int64_t expires_at)
{
    /* GREATEST gives NULL, which is for good, if either is. */
    return db_run(cx,
                  "INSERT INTO slipway_snapshots"
                  " (workspace_id, id, field, item_key, format, value, expires_at)"
                  " VALUES (?, ?, ?, ?, ?, ?, ?)"
                  " ON DUPLICATE KEY UPDATE expires_at = GREATEST(expires_at, VALUES(expires_at))",
                  ARGS(arg_integer(workspace_id), arg_text(field->snapshot_id),
                       arg_text(string_lower(cx->arena, field->name)), arg_digest(field->item_key),
                       arg_integer(field->format), arg_digest(field->value),
                       arg_optional(expires_at)));
}

bool store_snapshot(struct ctx *cx, int64_t workspace_id, struct snapshot_field *field, bool *found)
{
    bool has_field = false;

    if (!db_row(cx, found,
                "SELECT field = ? AS is_wanted, item_key, format, value FROM slipway_snapshots"
                " WHERE workspace_id = ? AND id = ? AND (expires_at IS NULL OR expires_at > ?)"
                " ORDER BY is_wanted DESC LIMIT 1",
                ARGS(arg_text(string_lower(cx->arena, field->name)), arg_integer(workspace_id),
                     arg_text(field->snapshot_id), arg_integer(cx->now)),
                COLS(col_integer(&has_field), col_digest(&field->item_key),
                     col_integer(&field->format), col_digest(&field->value))))
        return false;
    if (!has_field)
        field->name = NULL;
    return true;
}
