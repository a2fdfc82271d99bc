/* Slack's door: a signed button press or slash command in, an operation, and no call out. */
#ifndef SLIPWAY_DOORS_SLACK_SLACK_H
#define SLIPWAY_DOORS_SLACK_SLACK_H

#include "doors/exchange.h"

bool slack_has(const char *path);
/* On false, the error is in the context. */
bool slack_serve(struct ctx *cx, const struct request *request, struct response *response);

#endif
