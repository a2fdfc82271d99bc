#ifndef SLIPWAY_DELIVERY_VISIBILITY_H
#define SLIPWAY_DELIVERY_VISIBILITY_H

#include <stdbool.h>

/* Whether a write to this field should show on the public page. */
bool visibility_applies(const char *field);

#endif
