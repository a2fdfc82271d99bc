#ifndef SLIPWAY_PASSES_DUE_CHANGES_H
#define SLIPWAY_PASSES_DUE_CHANGES_H

#include "base/context.h"

/* Does what due changes need from the database alone, such as ending their windows, and queues
 * what they need from their sites. It stops at `deadline`, as clock_elapsed_us counts. */
bool pass_due_changes(struct ctx *cx, int64_t deadline);

#endif
