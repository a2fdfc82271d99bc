/* What a person asks for themselves: their emails, their Slack account, a reset link. */
#ifndef SLIPWAY_OPERATIONS_NOTIFICATIONS_H
#define SLIPWAY_OPERATIONS_NOTIFICATIONS_H

#include "operations/operation.h"

extern const struct operation op_get_notifications, op_set_notifications, op_begin_slack_link,
    op_end_slack_link, op_request_password_reset;

/* For a code that Slack has shown to come from `slack_user`. Call it under db_attempt. */
bool slack_link_finish(struct ctx *cx, struct session *session, const char *code,
                       const char *slack_user, const char **email);

#endif
