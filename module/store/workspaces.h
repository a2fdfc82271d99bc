/* A workspace's own settings, and its lanes' daily caps. */
#ifndef SLIPWAY_STORE_WORKSPACES_H
#define SLIPWAY_STORE_WORKSPACES_H

#include "base/db.h"
#include "model/workspace.h"

struct workspace_names {
    const char *slug;
    const char *name;
};

struct cap {
    int64_t daily_cap;
    int64_t shipped_today; /* without a person's yes */
};

bool store_workspace_names(struct ctx *cx, int64_t workspace_id, struct workspace_names *names);
/* A NULL name keeps the one it has. */
bool store_workspace_save(struct ctx *cx, const struct workspace *workspace, const char *name);

/* "Today" is the workspace's own calendar day. */
bool store_cap(struct ctx *cx, const struct workspace *workspace, enum lane lane, struct cap *cap);
bool store_cap_save(struct ctx *cx, const struct workspace *workspace, enum lane lane,
                    const struct cap *cap);

#endif
