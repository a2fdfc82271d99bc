/* A workspace's Slack channel, its messages, and requests that have come from it. */
#ifndef SLIPWAY_STORE_SLACK_H
#define SLIPWAY_STORE_SLACK_H

#include "model/slack.h"
#include "store/changes.h"

bool store_slack(struct ctx *cx, int64_t workspace_id, struct slack *slack, bool *found);
bool store_slack_save(struct ctx *cx, const struct slack *slack);
bool store_slack_error(struct ctx *cx, int64_t workspace_id, const char *error);
bool store_slack_delete(struct ctx *cx, int64_t workspace_id);

/* Sets the message's `id`. */
bool store_slack_message_add(struct ctx *cx, int64_t workspace_id, struct slack_message *message);
bool store_slack_message(struct ctx *cx, int64_t workspace_id, int64_t id,
                         struct slack_message *message, bool *found);
bool store_slack_message_shown(struct ctx *cx, int64_t workspace_id,
                               const struct slack_message *message);
/* Their ids are the `number`s. */
bool store_slack_messages_showing(struct ctx *cx, int64_t workspace_id, int64_t change_number,
                                  struct change_keys *messages);
bool store_slack_messages_forget(struct ctx *cx, int64_t workspace_id);

/* Fails with E_INVALID_STATE if the signature has been seen. */
bool store_slack_request_add(struct ctx *cx, struct digest signature, int64_t expires_at);

#endif
