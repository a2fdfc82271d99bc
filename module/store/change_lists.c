#include "store/change_lists.h"

#include "store/change_columns.h"
#include "store/change_packing.h"
#include "store/history.h"
#include "store/targets.h"

/* One statement for each index that can lead. The first placeholder after the caller's is the
 * leading column's; the other filters then only narrow its rows. */
#define LIST_BY(index, leading) \
    "SELECT " CALLER_COLUMNS ", " PACKED_NAMES FROM_CALLER_OF_LIST \
    " JOIN slipway_changes c FORCE INDEX (" index ") ON c.workspace_id = w.id" WHERE_CALLER \
    " AND " leading " AND c.number < ?" \
    " AND (? < 0 OR c.lifecycle = ?) AND (? < 0 OR c.waiting_for = ?)" \
    " AND (? < 0 OR c.lane = ?) AND (? < 0 OR c.kind = ?) AND (? IS NULL OR c.run_id = ?)" \
    " AND (? IS NULL OR LOCATE(LOWER(CONVERT(? USING utf8mb4) COLLATE utf8mb4_bin)," \
    " LOWER(c.title)) > 0)" \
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
    struct packed_change row;
    struct db_list list = DB_LIST_OF(row);

    if (!db_rows(cx, &list, plan.sql,
                 ARGS(CALLER_ARGS(cx, caller), plan.leading, arg_integer(before),
                      TWICE(arg_integer(filter->lifecycle)),
                      TWICE(arg_integer(filter->waiting_for)), TWICE(arg_integer(filter->lane)),
                      TWICE(arg_integer(filter->kind)), TWICE(arg_text(filter->run_id)),
                      TWICE(arg_text(filter->search)), arg_integer(limit)),
                 COLS(CALLER_COLS(caller->session), PACKED_COLS(&row))))
        return false;
    caller->found = list.count > 0;
    *changes = changes_unpack(cx->arena, &list);
    return true;
}

/* Every table here is read by a unique key, which leaves the optimiser nothing to weigh. */
bool store_change_shown(struct ctx *cx, struct caller *caller, const char *id,
                        struct change_detail *detail)
{
    struct change *change = &detail->change;
    struct version *version = &detail->version;
    struct packed_change packed;
    int64_t workspace_id;
    bool has_company;

    *detail = (struct change_detail){ 0 };
    if (!db_row(cx, &caller->found,
                "SELECT " CALLER_COLUMNS ", " PACKED_NAMES
                ", w.slug, c.target_key, c.has_company, c.timeline,"
                " v.snapshot_id, v.draft, v.replaced, v.evidence, v.findings" FROM_CALLER
                " JOIN slipway_changes c USE INDEX (by_id) ON c.id = ? AND c.workspace_id = "
                "w.id" JOIN_CURRENT_VERSION WHERE_CALLER,
                ARGS(CALLER_ARGS(cx, caller), arg_text(id)),
                COLS(CALLER_COLS(caller->session), PACKED_COLS(&packed),
                     col_text(&caller->session->workspace.slug), col_digest(&change->target_key),
                     col_integer(&has_company), col_text(&change->timeline),
                     col_text(&version->snapshot_id), col_text(&version->draft),
                     col_text(&version->before), col_text(&version->evidence),
                     col_text(&version->findings))))
        return false;
    if (!caller->found)
        return fail(cx, E_NOT_FOUND, "There is no such change.");
    change_unpack(&packed, change);
    workspace_id = caller->session->workspace.id;
    return (change->timeline || store_timeline(cx, workspace_id, detail)) &&
           ((change_is_open(change) && !has_company) ||
            store_overlaps(cx, workspace_id, change, &detail->overlaps, &detail->overlap_count));
}

bool store_change_detail(struct ctx *cx, struct caller *caller, const char *id,
                         struct change_detail *detail)
{
    return store_change_shown(cx, caller, id, detail) &&
           (detail->timeline || store_timeline(cx, caller->session->workspace.id, detail));
}
