/* Webhooks and their deliveries. */
#ifndef SLIPWAY_STORE_WEBHOOKS_H
#define SLIPWAY_STORE_WEBHOOKS_H

#include "base/db.h"
#include "model/job.h"
#include "model/webhook.h"

/* Newest first, below the number `before`. */
bool store_webhooks(struct ctx *cx, int64_t workspace_id, int64_t before, int64_t limit,
                    struct webhooks *webhooks);
/* Fails with E_NOT_FOUND. */
bool store_webhook(struct ctx *cx, int64_t workspace_id, const char *id, struct webhook *webhook);
bool store_webhook_add(struct ctx *cx, const struct webhook *webhook);
/* As an owner changed it, which also gives it a clean record. */
bool store_webhook_save(struct ctx *cx, const struct webhook *webhook);
/* What a pass found, unless the webhook has been given another address meanwhile. */
bool store_webhook_health(struct ctx *cx, const struct webhook *webhook);
bool store_webhook_delete(struct ctx *cx, const struct webhook *webhook);

/* Sets the delivery's `number`. */
bool store_webhook_delivery_add(struct ctx *cx, const struct webhook *webhook,
                                struct webhook_delivery *delivery);
bool store_webhook_delivery_save(struct ctx *cx, const struct webhook_delivery *delivery);
/* Newest first, below the number `before`. */
bool store_webhook_deliveries(struct ctx *cx, const struct webhook *webhook, int64_t before,
                              int64_t limit, struct webhook_deliveries *deliveries);
/* Fails with E_NOT_FOUND. */
bool store_webhook_delivery(struct ctx *cx, const struct webhook *webhook, const char *id,
                            struct webhook_delivery *delivery);
bool store_webhook_delivery_of_job(struct ctx *cx, const struct job *job, struct webhook *webhook,
                                   struct webhook_delivery *delivery, bool *found);

#endif
