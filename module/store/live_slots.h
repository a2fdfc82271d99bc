/* Named locks that count how many of this host's workers are waiting on an outside service. The
 * database frees one by itself if its worker dies. */
#ifndef SLIPWAY_STORE_LIVE_SLOTS_H
#define SLIPWAY_STORE_LIVE_SLOTS_H

#include "base/context.h"

/* Never waits. */
bool store_live_slot_take(struct ctx *cx, int64_t slot, bool *taken);
bool store_live_slot_release(struct ctx *cx, int64_t slot);

#endif
