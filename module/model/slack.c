#include "model/slack.h"

#include <inttypes.h>

struct job slack_job(struct ctx *cx, int64_t workspace_id, enum job_kind kind, int64_t subject)
{
    return (struct job){ .workspace_id = workspace_id,
                         .kind = kind,
                         .subject = subject,
                         .channel = slack_queue_channel(cx->arena, workspace_id),
                         .not_before = cx->now };
}

const char *slack_queue_channel(struct arena *arena, int64_t workspace_id)
{
    return arena_format(arena, "slack %" PRId64, workspace_id);
}

const char *slack_command(struct arena *arena, const char *slug)
{
    return arena_format(arena, "/slipway-%.23s", slug); /* Slack allows 32 characters */
}
