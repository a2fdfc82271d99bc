#ifndef SLIPWAY_PASSES_WEEKLY_SHIP_H
#define SLIPWAY_PASSES_WEEKLY_SHIP_H

#include "base/context.h"

/* Makes the set of every workspace whose Monday has come. */
bool pass_weekly_ship(struct ctx *cx);

#endif
