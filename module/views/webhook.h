/* Webhooks and their deliveries as JSON. */
#ifndef SLIPWAY_VIEWS_WEBHOOK_H
#define SLIPWAY_VIEWS_WEBHOOK_H

#include "base/buffer.h"
#include "model/webhook.h"

/* `new_secret` is NULL except in the answer that makes one. */
void view_webhook(struct buffer *out, const struct webhook *webhook, const char *new_secret);
void view_webhook_delivery(struct buffer *out, const struct webhook_delivery *delivery);

#endif
