#include "passes/workspaces.h"

#include "base/log.h"
#include "store/sessions.h"

#include <inttypes.h>

enum {
    BATCH = 500
};

struct visit {
    struct session *session;
    workspace_work *work;
};

static bool lock_and_work(struct ctx *cx, void *argument)
{
    const struct visit *visit = argument;

    return store_session_lock(cx, visit->session) && visit->work(cx, visit->session);
}

static bool attempt(struct ctx *cx, void *visit)
{
    return db_attempt(cx, lock_and_work, visit);
}

bool pass_visit(struct ctx *cx, int64_t workspace_id, workspace_work *work, const char *what)
{
    struct session session = system_session(workspace_id, DOOR_PASS);

    if (in_scratch(cx, attempt, &(struct visit){ &session, work }))
        return true;
    if (cx->error.code == E_UNAVAILABLE)
        return false;
    log_line("%s of workspace %" PRId64 " is put off: %s", what, workspace_id,
             error_take(cx).message);
    return true;
}

bool pass_visit_all(struct ctx *cx, workspace_search *search, workspace_work *work,
                    const char *what)
{
    struct change_keys found;
    int64_t workspace_id = 0;

    do {
        if (!search(cx, workspace_id, BATCH, &found))
            return false;
        for (size_t i = 0; i < found.count; i++) {
            workspace_id = found.items[i].workspace_id;
            if (!pass_visit(cx, workspace_id, work, what))
                return false;
        }
    } while (found.count == BATCH);
    return true;
}
