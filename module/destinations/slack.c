#include "destinations/slack.h"

#include "base/http.h"
#include "base/strings.h"

#include <string.h>

#define USUAL_API "https://slack.com/api"

enum {
    TIMEOUT_MS = 10000,
    LARGEST_ANSWER = 256 * 1024,
    LONGEST_FAULT = 60,
    STATUS_OK = 200,
};

static const struct {
    const char *fault;
    const char *advice;
} remedies[] = {
    { "invalid_auth", "Use the app's Bot User OAuth Token, which starts with xoxb-." },
    { "token_revoked", "Install the app again, and connect it with its new token." },
    { "account_inactive", "Install the app again, and connect it with its new token." },
    { "missing_scope", "Give the app the chat:write scope, and install it again." },
    { "channel_not_found", "Check the channel's name, and invite the app to it." },
    { "not_in_channel", "Invite the app to the channel: type /invite @Slipway there." },
    { "is_archived", "The channel is archived. Connect another." },
};

static bool refuse(struct ctx *cx, const char *fault)
{
    const char *advice = "";

    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (string_equal(fault, remedies[i].fault))
            advice = remedies[i].advice;
    return fail(cx, E_DESTINATION_UNAVAILABLE, "Slack refused: %s.%s%s",
                utf8_excerpt(cx->arena, fault, LONGEST_FAULT), *advice ? " " : "", advice);
}

static bool post(struct ctx *cx, const struct slack *slack, const char *method, const char *body,
                 struct http_response *response)
{
    const char *base = slack->api_url ? slack->api_url : USUAL_API;
    struct http_request request = {
        .method = "POST",
        .url = arena_format(cx->arena, "%s%s%s", base, base[strlen(base) - 1] == '/' ? "" : "/",
                            method),
        .headers = (const char *const[]){ "Content-Type: application/json; charset=utf-8", NULL },
        .body = body,
        .timeout_ms = TIMEOUT_MS,
        .largest_answer = LARGEST_ANSWER,
    };

    if (!key_file_open(cx, slack->id, slack->sealed_bot_token, &request.secret))
        return false;
    if (http_send(cx, &request, response) == HTTP_ANSWERED)
        return true;
    cx->error.retry_after = MINUTE;
    return false;
}

bool slack_call(struct ctx *cx, const struct slack *slack, const char *method, const char *body,
                struct json **answer)
{
    struct http_response response;
    const char *fault;

    *answer = NULL;
    if (!post(cx, slack, method, body, &response))
        return false;
    if (response.status != STATUS_OK) {
        error_record(cx, E_DESTINATION_UNAVAILABLE, NULL, "Slack answered %d.", response.status);
        cx->error.retry_after = http_retry_after(cx, &response);
        return false;
    }
    if (!json_parse(cx, response.body, response.body_length, answer))
        (void)error_take(cx);
    fault = json_string(json_member(*answer, "error"));
    return json_is_true(json_member(*answer, "ok")) ||
           (fault ? refuse(cx, fault)
                  : fail(cx, E_DESTINATION_UNAVAILABLE, "The answer was not one of Slack's API."));
}

bool slack_name_in(struct ctx *cx, const struct json *answer, const char *member, const char **name)
{
    *name = json_string(json_member(answer, member));
    return (*name && strlen(*name) <= LONGEST_SLACK_ID) ||
           fail(cx, E_DESTINATION_UNAVAILABLE, "Slack's answer has no usable `%s`.", member);
}
