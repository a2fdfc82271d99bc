/* Made-up text for tests: repeated, or random from a fixed seed. */
#ifndef SLIPWAY_TESTS_SAMPLES_H
#define SLIPWAY_TESTS_SAMPLES_H

#include "base/buffer.h"

#include <stdint.h>

static inline const char *repeat(struct arena *arena, const char *text, size_t times)
{
    struct buffer out = { .arena = arena };

    while (times-- > 0)
        buffer_add_text(&out, text);
    return buffer_text(&out);
}

static inline size_t random_below(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}

/* `length` pieces, each picked from the `count` given. */
static inline const char *random_text(struct arena *arena, uint64_t *seed,
                                      const char *const *pieces, size_t count, size_t length)
{
    struct buffer out = { .arena = arena };

    while (length-- > 0)
        buffer_add_text(&out, pieces[random_below(seed, count)]);
    return buffer_text(&out);
}

#endif
