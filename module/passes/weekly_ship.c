#include "passes/weekly_ship.h"

#include "operations/sets.h"
#include "passes/workspaces.h"
#include "store/sets.h"

enum {
    BATCH = 500
};

bool pass_weekly_ship(struct ctx *cx)
{
    struct change_keys due;
    int64_t workspace_id = 0;

    do {
        if (!store_weeks_due(cx, workspace_id, BATCH, &due))
            return false;
        for (size_t i = 0; i < due.count; i++) {
            workspace_id = due.items[i].workspace_id;
            if (!pass_visit(cx, workspace_id, week_turn, "the Weekly Ship"))
                return false;
        }
    } while (due.count == BATCH);
    return true;
}
