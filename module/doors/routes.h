/* Every operation that REST offers, and where. */
#ifndef SLIPWAY_DOORS_ROUTES_H
#define SLIPWAY_DOORS_ROUTES_H

#include "operations/operation.h"

/* A `{name}` in the pattern becomes the input field of that name. */
struct route {
    const char *method;
    const char *pattern;
    const struct operation *operation;
};

/* Ended by an empty route. */
extern const struct route routes[];

#endif
