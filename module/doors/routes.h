/* Every operation that REST offers, and where. */
#ifndef SLIPWAY_DOORS_ROUTES_H
#define SLIPWAY_DOORS_ROUTES_H

#include "operations/operation.h"

/* A `{name}` in the pattern becomes the input field of that name. */
struct route {
    const char *method;
    const char *pattern;
    const struct operation *operation;
    /* The type of a success, in the notation of answers.h. Any other status that is not an error
     * follows, as in "Rule 202:Proposal". */
    const char *answer;
};

/* Ended by an empty route. */
extern const struct route routes[];

#endif
