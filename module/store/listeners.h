/* What a workspace's row says of who hears of its changes. Write it under the lock. */
#ifndef SLIPWAY_STORE_LISTENERS_H
#define SLIPWAY_STORE_LISTENERS_H

#include "store/changes.h"

bool store_listener_set(struct ctx *cx, struct session *session, enum listener listener, bool on);

/* The first event that has not been handed to the webhooks; 0 when all have. */
bool store_untaken_mark(struct ctx *cx, struct session *session, int64_t seq);
/* Every workspace that has one, with that seq as the `number`. */
bool store_untaken_workspaces(struct ctx *cx, struct change_keys *keys);

#endif
