#ifndef SLIPWAY_BASE_CLOCK_H
#define SLIPWAY_BASE_CLOCK_H

#include "base/context.h"

#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* Sets cx->now: the one source of the time of day. CLOCK_FILE replaces the system's clock. */
bool clock_read(struct ctx *cx);

/* Microseconds that never jump, for timeouts and durations. */
int64_t clock_elapsed_us(void);

void clock_sleep_us(int64_t microseconds);

#endif
