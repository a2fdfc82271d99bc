#include "views/error.h"

#include "base/json_writer.h"

void view_error(struct buffer *out, const char *name, const struct error *error)
{
    put_object(out, name);
    put_text(out, "code", error_name(error->code));
    put_text(out, "message", error->message);
    if (error->field)
        put_text(out, "field", error->field);
    if (error->step)
        put_text(out, "step", error->step);
    if (error->findings)
        put_json(out, "findings", error->findings);
    if (error->has_current_version)
        put_integer(out, "current_version", error->current_version);
    end_object(out);
}
