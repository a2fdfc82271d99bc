/* A change's own business with a repository. What its pull request needs is in pull_work.h. */
#ifndef SLIPWAY_DELIVERY_SHIP_FILE_H
#define SLIPWAY_DELIVERY_SHIP_FILE_H

#include "delivery/examination.h"

/* examination_read for a file, at a commit of the base branch or at its tip for NULL. */
enum outcome examination_read_file(struct errand *errand, const char *at,
                                   struct examination *examination);

/* Takes it through the gate, and commits it to its own branch or its set's. */
enum outcome errand_ship_file(struct errand *errand);
/* Hands its undo to its open pull request, or to one that reverts the merged one. */
enum outcome errand_undo_file(struct errand *errand);

#endif
