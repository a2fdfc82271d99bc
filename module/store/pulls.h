/* Our branches and pull requests, and the commits on them. */
#ifndef SLIPWAY_STORE_PULLS_H
#define SLIPWAY_STORE_PULLS_H

#include "model/connection.h"
#include "model/pull.h"

/* Gives it its id. */
bool store_pull_add(struct ctx *cx, int64_t workspace_id, struct pull *pull);
bool store_pull_save(struct ctx *cx, int64_t workspace_id, const struct pull *pull);
bool store_pull(struct ctx *cx, int64_t workspace_id, int64_t id, struct pull *pull);

/* These leave `pull->id` 0 when there is none. The batch's branch that is still being built: */
bool store_pull_building(struct ctx *cx, const struct connection *connection, const char *batch,
                         struct pull *pull);
/* The newest pull request that shipped a change, or that reverts it: */
bool store_pull_of_change(struct ctx *cx, int64_t workspace_id, int64_t change_number,
                          bool is_revert, struct pull *pull);

/* Those of a connection that still have work left, oldest first. */
bool store_pulls_unfinished(struct ctx *cx, const struct connection *connection,
                            struct pulls *pulls);
/* Hands it the unfinished pulls that deleted connections left in its repository. */
bool store_pulls_adopt(struct ctx *cx, const struct connection *connection);

/* Takes back every yes to a merge that would ship something. */
bool store_merges_cancel(struct ctx *cx, int64_t workspace_id);

bool store_commits(struct ctx *cx, int64_t workspace_id, int64_t pull_id, struct commits *commits);
bool store_commit_add(struct ctx *cx, int64_t workspace_id, int64_t pull_id,
                      const struct commit *commit);
/* Stores its state, sha and blob. */
bool store_commit_save(struct ctx *cx, int64_t workspace_id, int64_t pull_id,
                       const struct commit *commit);
bool store_commit_drop(struct ctx *cx, int64_t workspace_id, int64_t pull_id,
                       const struct commit *commit);

#endif
