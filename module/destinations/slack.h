/* Slack's Web API. */
#ifndef SLIPWAY_DESTINATIONS_SLACK_H
#define SLIPWAY_DESTINATIONS_SLACK_H

#include "base/json.h"
#include "model/slack.h"

/* `body` is JSON. On false, cx holds a sentence and any pause that Slack asked for, and `answer` is
 * Slack's refusal if there was one. */
bool slack_call(struct ctx *cx, const struct slack *slack, const char *method, const char *body,
                struct json **answer);
/* An id or timestamp that the answer must have. */
bool slack_name_in(struct ctx *cx, const struct json *answer, const char *member,
                   const char **name);

#endif
