#ifndef SLIPWAY_DELIVERY_UNDO_H
#define SLIPWAY_DELIVERY_UNDO_H

#include "operations/dossier.h"

/* Under the lock: ends an undo that could not be done. A NULL `step` is the usual one. */
bool undo_fail(struct dossier *dossier, const char *why, const char *step);

struct errand;

/* Under the lock: makes the change reverted. */
bool undo_finish(struct errand *errand, const char *what_is_back);

#endif
