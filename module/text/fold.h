/* Text reduced so that spellings which read the same compare the same. */
#ifndef SLIPWAY_TEXT_FOLD_H
#define SLIPWAY_TEXT_FOLD_H

#include "base/arena.h"

#include <stdint.h>

/* One letter case and Unicode form, plain quotes, no invisible characters, and each run of spaces
 * and hyphens as one space. Line ends stay, since they separate blocks. No space is left at either
 * end of a line, or beside a script that is written without spaces. */
const char *text_fold(struct arena *arena, const char *text);

/* One letter case and Unicode form, with no white space or invisible characters at all. */
const char *text_squeeze(struct arena *arena, const char *text);

enum fold_option {
    FOLD_KEEP_DASHES = 1, /* each becomes "-" */
    FOLD_ORIGINS = 2,
};

struct folded {
    const char *text;
    size_t length;
    /* With FOLD_ORIGINS: for each byte, and for the end, the offset that it came from. */
    const uint32_t *origins;
};

/* text_fold, with a sum of fold_options. */
struct folded text_fold_with(struct arena *arena, const char *text, unsigned options);

#endif
