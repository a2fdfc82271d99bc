#ifndef SLIPWAY_OPERATIONS_HEALTH_H
#define SLIPWAY_OPERATIONS_HEALTH_H

#include "operations/operation.h"

/* Answers in its own shape, also when the database is down. */
extern const struct operation op_health;

/* Whether people should be warned that passes are not running. */
bool passes_are_late(const struct ctx *cx, int64_t last_tick_at);

#endif
