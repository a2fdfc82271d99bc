/* Working through the queue of jobs that reach outside. */
#ifndef SLIPWAY_PASSES_QUEUE_H
#define SLIPWAY_PASSES_QUEUE_H

#include "base/context.h"

/* One run of `slipway tick`. */
struct pass {
    int64_t id;
    int64_t deadline; /* for taking on new work, as clock_elapsed_us counts */
};

struct pass pass_begin(void);

/* Forks up to TICK_JOBS children, each leasing one channel at a time, and waits until they find
 * nothing due. `found_work` says whether there was any. */
bool queue_work(struct ctx *cx, const struct pass *pass, bool *found_work);

#endif
