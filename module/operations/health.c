#include "operations/health.h"

#include "base/clock.h"
#include "base/config.h"
#include "base/json_writer.h"
#include "store/upkeep.h"
#include "views/error.h"

#define LEAST_PATIENCE (15 * MINUTE)

bool passes_are_late(const struct ctx *cx, int64_t last_tick_at)
{
    int64_t patience = 3 * cx->config->tick_interval;

    return cx->now - last_tick_at >= (patience > LEAST_PATIENCE ? patience : LEAST_PATIENCE);
}

static bool health(struct call *call, const void *input)
{
    struct ctx *cx = call->cx;
    struct buffer *out = &call->out;
    int64_t last_tick_at = 0;
    bool serves = store_schema_check(cx) && store_last_tick(cx, &last_tick_at);
    struct error error = error_take(cx);
    bool late = passes_are_late(cx, last_tick_at);

    (void)input;
    put_object(out, NULL);
    put_text(out, "status", !serves ? "unavailable" : late ? "warning" : "ok");
    put_text(out, "database", serves ? "ok" : "unavailable");
    put_time(out, "last_tick_at", last_tick_at);
    if (!serves) {
        view_error(out, "error", &error);
        call->status = error_status(E_UNAVAILABLE);
    } else if (late) {
        put_text(out, "warning",
                 "No pass has run lately, so nothing is shipping. Check the timer or cron job that "
                 "runs `slipway tick`.");
    }
    end_object(out);
    return true;
}

const struct operation op_health = {
    .name = "health",
    .summary = "Whether requests can be served, and when a pass last ran.",
    .right = RIGHT_PUBLIC,
    .checks_schema = true,
    .run = health,
};
