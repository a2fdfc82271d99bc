/* Text reduced so that spellings which read the same compare the same. */
#ifndef SLIPWAY_TEXT_FOLD_H
#define SLIPWAY_TEXT_FOLD_H

#include "base/arena.h"

/* One letter case and Unicode form, plain quotes, no invisible characters, and each run of spaces
 * and hyphens as one space. Line ends stay, since they separate blocks. */
const char *text_fold(struct arena *arena, const char *text);

/* One letter case and Unicode form, with no white space or invisible characters at all. */
const char *text_squeeze(struct arena *arena, const char *text);

#endif
