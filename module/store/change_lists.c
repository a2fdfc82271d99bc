#include "store/change_lists.h"

#include "store/change_columns.h"
#include "store/targets.h"

/* One statement for each index that can lead. The first placeholder after the caller's is the
 * leading column's; the other filters then only narrow its rows. */
#define LIST_BY(index, leading) \
    "SELECT " CALLER_COLUMNS ", " SHOWN_NAMES FROM_CALLER \
    " JOIN slipway_changes c FORCE INDEX (" index ") ON c.workspace_id = w.id" WHERE_CALLER \
    " AND " leading " AND c.number < ?" \
    " AND (? < 0 OR c.lifecycle = ?) AND (? < 0 OR c.waiting_for = ?)" \
    " AND (? < 0 OR c.lane = ?) AND (? < 0 OR c.kind = ?) AND (? IS NULL OR c.run_id = ?)" \
    " ORDER BY c.number DESC LIMIT ?"
#define TWICE(...) __VA_ARGS__, __VA_ARGS__

struct list_plan {
    const char *sql;
    struct db_arg leading;
};

static struct list_plan plan_list(const struct change_filter *filter, int64_t now)
{
    if (filter->in_inbox)
        return (struct list_plan){ LIST_BY("by_inbox", "c.in_inbox = 1 AND c.inbox_at <= ?"),
                                   arg_integer(now) };
    if (filter->bundle_id)
        return (struct list_plan){ LIST_BY("by_bundle", "c.bundle_id = ?"),
                                   arg_text(filter->bundle_id) };
    if (filter->run_id)
        return (struct list_plan){ LIST_BY("by_run", "c.run_id = ?"), arg_text(filter->run_id) };
    if (filter->waiting_for != ANY)
        return (struct list_plan){ LIST_BY("by_waiting_for", "c.waiting_for = ?"),
                                   arg_integer(filter->waiting_for) };
    if (filter->lifecycle != ANY)
        return (struct list_plan){ LIST_BY("by_lifecycle", "c.lifecycle = ?"),
                                   arg_integer(filter->lifecycle) };
    if (filter->kind != ANY)
        return (struct list_plan){ LIST_BY("by_kind", "c.kind = ?"), arg_integer(filter->kind) };
    if (filter->lane != ANY)
        return (struct list_plan){ LIST_BY("by_lane", "c.lane = ?"), arg_integer(filter->lane) };
    return (struct list_plan){ LIST_BY("PRIMARY", "?"), arg_integer(true) };
}

bool store_changes(struct ctx *cx, struct caller *caller, const struct change_filter *filter,
                   int64_t before, int64_t limit, struct changes *changes)
{
    struct list_plan plan = plan_list(filter, cx->now);
    struct change row = { 0 };
    struct change *change = &row;
    struct db_list list = DB_LIST_OF(row);

    if (!db_rows(cx, &list, plan.sql,
                 ARGS(CALLER_ARGS(cx, caller), plan.leading, arg_integer(before),
                      TWICE(arg_integer(filter->lifecycle)),
                      TWICE(arg_integer(filter->waiting_for)), TWICE(arg_integer(filter->lane)),
                      TWICE(arg_integer(filter->kind)), TWICE(arg_text(filter->run_id)),
                      arg_integer(limit)),
                 COLS(CALLER_COLS(caller->session), SHOWN_COLS)))
        return false;
    caller->found = list.count > 0;
    *changes = (struct changes){ list.items, list.count };
    return true;
}

/* There is a row for each line of the timeline, and only the first carries the large columns. */
struct detail_row {
    struct history_entry entry;
    struct version version;
    bool has_overlaps;
};

#define ONCE(expression) ", IF(h.position = 1, " expression ", NULL)"

bool store_change_detail(struct ctx *cx, struct caller *caller, const char *id,
                         struct change_detail *detail)
{
    struct change *change = &detail->change;
    struct detail_row row = { 0 };
    struct db_list list = DB_LIST_OF(row);
    const struct detail_row *rows;
    struct history_entry *timeline;

    *detail = (struct change_detail){ 0 };
    /* clang-format off */
    if (!db_rows(cx, &list,
                 "SELECT " CALLER_COLUMNS ", " SHOWN_NAMES ", c.target_key, v.snapshot_id"
                 ONCE("v.draft") ONCE("v.replaced") ONCE("v.evidence") ONCE("v.findings")
                 ONCE("EXISTS (SELECT 1 FROM slipway_changes o FORCE INDEX (by_target)"
                      " WHERE o.workspace_id = c.workspace_id AND o.target_key = c.target_key"
                      " AND o.open_fingerprint IS NOT NULL AND o.number <> c.number)")
                 ", h.at, h.actor_type, h.actor_name, h.door, h.text" FROM_CALLER
                 " JOIN slipway_changes c ON c.id = ? AND c.workspace_id = w.id"
                 JOIN_CURRENT_VERSION
                 " JOIN slipway_history h FORCE INDEX (PRIMARY)"
                 " ON h.workspace_id = c.workspace_id AND h.change_number = c.number"
                 WHERE_CALLER " ORDER BY h.position",
                 ARGS(CALLER_ARGS(cx, caller), arg_text(id)),
                 COLS(CALLER_COLS(caller->session), SHOWN_COLS, col_digest(&change->target_key),
                      col_text(&row.version.snapshot_id), col_text(&row.version.draft),
                      col_text(&row.version.before), col_text(&row.version.evidence),
                      col_text(&row.version.findings), col_integer(&row.has_overlaps),
                      col_integer(&row.entry.at), col_integer(&row.entry.actor_type),
                      col_text(&row.entry.actor_name), col_integer(&row.entry.door),
                      col_text(&row.entry.text))))
        return false;
    /* clang-format on */
    caller->found = list.count > 0;
    if (!caller->found)
        return fail(cx, E_NOT_FOUND, "There is no such change.");
    rows = list.items;
    timeline = arena_alloc(cx->arena, list.count, sizeof *timeline);
    for (size_t i = 0; i < list.count; i++)
        timeline[i] = rows[i].entry;
    detail->version = rows[0].version;
    detail->timeline = timeline;
    detail->timeline_length = list.count;
    return !rows[0].has_overlaps || store_overlaps(cx, caller->session->workspace.id, change,
                                                   &detail->overlaps, &detail->overlap_count);
}
