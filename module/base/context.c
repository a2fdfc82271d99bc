#include "base/context.h"

#define AS_DESCRIPTION(id, status, name) [id] = { status, name },
static const struct {
    int status;
    const char *name;
} descriptions[] = { [E_NONE] = { 500, "internal" }, ERRORS(AS_DESCRIPTION) };

void error_record(struct ctx *cx, enum error_code code, const char *field, const char *format, ...)
{
    va_list arguments;

    if (cx->error.code != E_NONE)
        return;
    va_start(arguments, format);
    cx->error = (struct error){ .code = code,
                                .message = arena_vformat(cx->arena, format, arguments),
                                .field = field };
    va_end(arguments);
}

struct error error_take(struct ctx *cx)
{
    struct error error = cx->error;

    cx->error = (struct error){ 0 };
    return error;
}

bool in_scratch(struct ctx *cx, bool (*work)(struct ctx *, void *), void *argument)
{
    struct ctx scratch = *cx;
    bool done;

    scratch.arena = arena_open();
    done = work(&scratch, argument);
    cx->now = scratch.now;
    if (!done) {
        error_record(cx, scratch.error.code, NULL, "%s", scratch.error.message);
        cx->error.retry_after = scratch.error.retry_after;
    }
    arena_close(scratch.arena);
    return done;
}

int error_status(enum error_code code)
{
    return descriptions[code].status;
}

const char *error_name(enum error_code code)
{
    return descriptions[code].name;
}
