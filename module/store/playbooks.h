/* Playbooks, and the runs that follow them. */
#ifndef SLIPWAY_STORE_PLAYBOOKS_H
#define SLIPWAY_STORE_PLAYBOOKS_H

#include "model/brand_book.h"

struct playbooks {
    const struct playbook *items;
    size_t count;
};

/* Newest first, below the number `before`. */
bool store_playbooks(struct ctx *cx, int64_t workspace_id, int64_t before, int64_t limit,
                     struct playbooks *playbooks);
/* Its name is NULL when there is no such playbook. A deleted one may still be paused. */
bool store_playbook(struct ctx *cx, int64_t workspace_id, const char *slug,
                    struct playbook *playbook);
bool store_playbook_save(struct ctx *cx, int64_t workspace_id, const struct playbook *playbook);
bool store_playbook_delete(struct ctx *cx, int64_t workspace_id, const char *slug);

bool store_run_add(struct ctx *cx, int64_t workspace_id, const struct run *run);
/* Fills in the playbook of the run with that id, and why it is paused now, if it is. */
bool store_run(struct ctx *cx, int64_t workspace_id, struct run *run, const char **pause_reason,
               bool *found);

#endif
