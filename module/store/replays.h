/* First answers, kept for requests that repeat an Idempotency-Key. */
#ifndef SLIPWAY_STORE_REPLAYS_H
#define SLIPWAY_STORE_REPLAYS_H

#include "base/db.h"

struct replay {
    int64_t actor_id;
    struct digest key;
    struct digest request;
    int status;
    struct bytes sealed_answer;
};

/* Looks up `replay`'s actor and key, and fills in the rest. */
bool store_replay_find(struct ctx *cx, struct replay *replay, bool *found);
bool store_replay_add(struct ctx *cx, const struct replay *replay, int64_t expires_at);

#endif
