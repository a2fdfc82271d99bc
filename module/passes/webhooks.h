/* Queues a delivery of each new event to each webhook that wants it. */
#ifndef SLIPWAY_PASSES_WEBHOOKS_H
#define SLIPWAY_PASSES_WEBHOOKS_H

#include "base/context.h"

bool pass_webhooks(struct ctx *cx);

#endif
