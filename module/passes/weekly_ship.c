#include "passes/weekly_ship.h"

#include "base/log.h"
#include "operations/sets.h"
#include "store/sessions.h"
#include "store/sets.h"

#include <inttypes.h>

enum {
    BATCH = 500
};

static bool lock_and_turn(struct ctx *cx, void *workspace_id)
{
    struct session session = system_session(*(const int64_t *)workspace_id, DOOR_PASS);

    return store_session_lock(cx, &session) && week_turn(cx, &session);
}

static bool attempt_turn(struct ctx *cx, void *workspace_id)
{
    return db_attempt(cx, lock_and_turn, workspace_id);
}

bool pass_weekly_ship(struct ctx *cx)
{
    struct change_keys due;
    int64_t workspace_id = 0;

    do {
        if (!store_weeks_due(cx, workspace_id, BATCH, &due))
            return false;
        for (size_t i = 0; i < due.count; i++) {
            workspace_id = due.items[i].workspace_id;
            if (in_scratch(cx, attempt_turn, &workspace_id))
                continue;
            if (cx->error.code == E_UNAVAILABLE)
                return false;
            log_line("the Weekly Ship of workspace %" PRId64 " is put off: %s", workspace_id,
                     error_take(cx).message);
        }
    } while (due.count == BATCH);
    return true;
}
