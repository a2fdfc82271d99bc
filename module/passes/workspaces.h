/* A pass's work on one workspace, as one transaction. */
#ifndef SLIPWAY_PASSES_WORKSPACES_H
#define SLIPWAY_PASSES_WORKSPACES_H

#include "base/context.h"
#include "model/workspace.h"
#include "store/changes.h"

typedef bool workspace_work(struct ctx *cx, struct session *session);

/* Runs `work` under the workspace's lock. A fault is logged as putting off `what`, so that it keeps
 * no other workspace waiting; this fails only when the database is unavailable. */
bool pass_visit(struct ctx *cx, int64_t workspace_id, workspace_work *work, const char *what);

/* Up to `limit` workspaces whose id is above `after`, in order. */
typedef bool workspace_search(struct ctx *cx, int64_t after, int64_t limit,
                              struct change_keys *found);

/* pass_visit for each workspace that `search` finds. */
bool pass_visit_all(struct ctx *cx, workspace_search *search, workspace_work *work,
                    const char *what);

#endif
