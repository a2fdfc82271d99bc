/* Working through the queue of jobs that reach outside. */
#ifndef SLIPWAY_PASSES_QUEUE_H
#define SLIPWAY_PASSES_QUEUE_H

#include "base/context.h"
#include "model/job.h"

struct pass pass_begin(const struct ctx *cx);

/* Forks up to TICK_JOBS children, each leasing one channel at a time, and waits until they find
 * nothing due. `found_work` says whether there was any. */
bool queue_work(struct ctx *cx, const struct pass *pass, bool *found_work);

#endif
