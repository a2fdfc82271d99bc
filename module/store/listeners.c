#include "store/listeners.h"

bool store_listener_set(struct ctx *cx, struct session *session, enum listener listener, bool on)
{
    session->listeners = on ? session->listeners | listener : session->listeners & ~listener;
    return db_run(cx, "UPDATE slipway_workspaces SET listeners = ? WHERE id = ?",
                  ARGS(arg_integer(session->listeners), arg_integer(session->workspace.id)));
}

bool store_untaken_mark(struct ctx *cx, struct session *session, int64_t seq)
{
    session->first_untaken = seq;
    return db_run(cx, "UPDATE slipway_workspaces SET first_untaken = ? WHERE id = ?",
                  ARGS(arg_optional(seq), arg_integer(session->workspace.id)));
}

bool store_untaken_workspaces(struct ctx *cx, struct change_keys *keys)
{
    return store_change_keys(cx,
                             "SELECT id, first_untaken FROM slipway_workspaces"
                             " FORCE INDEX (by_untaken) WHERE first_untaken > 0",
                             NO_ARGS, keys);
}
