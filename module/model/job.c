#include "model/job.h"

#include "base/clock.h"

bool lease_lost(struct ctx *cx)
{
    return fail(cx, E_UNAVAILABLE, "This pass took too long, and lost its lease to a later one.");
}

bool lease_lasts(struct ctx *cx, const struct lease *lease, int seconds)
{
    return clock_read(cx) && (cx->now + seconds < lease->until || lease_lost(cx));
}
