#include "delivery/shift.h"

#include "store/jobs.h"

bool shift_renew(struct ctx *cx, struct shift *shift)
{
    struct lease renewed = *shift->lease;
    bool held;

    if (!clock_read(cx))
        return false;
    renewed.until = cx->now + LEASE_LENGTH;
    if (!store_lease_renew(cx, &renewed, &held))
        return false;
    if (held)
        *shift->lease = renewed;
    return held || lease_lost(cx);
}

bool shift_check(struct ctx *cx, const struct shift *shift)
{
    return lease_lasts(cx, shift->lease, CALL_TIMEOUT_SECONDS);
}

bool shift_may_call(struct ctx *cx, const struct shift *shift)
{
    return !shift->has_crashed ||
           fail(cx, E_INTERNAL,
                "The process that was working on it crashed, hung or ran out of memory.");
}

bool shift_is_overdue(const struct shift *shift, int64_t when)
{
    return shift->job->failing_since != 0 && when - shift->job->failing_since >= RETRY_PERIOD;
}
