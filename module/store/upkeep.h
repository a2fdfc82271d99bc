/* The installation as a whole: when a pass last ran, and clearing out what has expired. */
#ifndef SLIPWAY_STORE_UPKEEP_H
#define SLIPWAY_STORE_UPKEEP_H

#include "base/context.h"

/* 0 if none has. */
bool store_last_tick(struct ctx *cx, int64_t *at);
bool store_tick_mark(struct ctx *cx);

/* Deletes a bounded number of expired rows; the next pass takes the rest. */
bool store_prune(struct ctx *cx);

#endif
