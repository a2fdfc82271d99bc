#include "views/webhook.h"

#include "base/json_writer.h"

void view_webhook(struct buffer *out, const struct webhook *webhook, const char *new_secret)
{
    put_object(out, NULL);
    put_text(out, "id", webhook->id);
    put_text(out, "url", webhook->url);
    put_array(out, "events");
    for (enum event event = 0; event < EVENT_COUNT; event++)
        if (webhook->events & EMIT(event))
            put_text(out, NULL, event_names[event]);
    end_array(out);
    put_boolean(out, "enabled", !webhook->disabled_because);
    put_text(out, "disabled_because", webhook->disabled_because);
    put_time(out, "failing_since", webhook->failing_since);
    put_time(out, "created_at", webhook->created_at);
    if (new_secret)
        put_text(out, "secret", new_secret);
    end_object(out);
}

void view_webhook_delivery(struct buffer *out, const struct webhook_delivery *delivery)
{
    put_object(out, NULL);
    put_text(out, "id", delivery->id);
    put_text(out, "status", webhook_status_names[delivery->status]);
    put_integer(out, "attempts", delivery->attempts);
    put_time(out, "attempted_at", delivery->attempted_at);
    if (delivery->http_status)
        put_integer(out, "http_status", delivery->http_status);
    else
        put_null(out, "http_status");
    put_text(out, "error", delivery->error);
    put_json(out, "event", delivery->body);
    put_time(out, "created_at", delivery->created_at);
    end_object(out);
}
