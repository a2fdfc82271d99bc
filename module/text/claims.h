/* Statements that a person should see before they ship. */
#ifndef SLIPWAY_TEXT_CLAIMS_H
#define SLIPWAY_TEXT_CLAIMS_H

#include "text/reading.h"

/* Whether there is any money amount, percentage, guarantee or active content. */
bool claims_present(struct arena *arena, const struct reading *reading);

/* The first of those that `draft` has and `replaced` lacks, or has fewer times, as a phrase such
 * as `a money amount (“$9”)`. NULL when it brings none. */
const char *claims_brought(struct arena *arena, const struct reading *replaced,
                           const struct reading *draft);

#endif
