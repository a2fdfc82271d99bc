#include "base/clock.h"

#include "base/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    CLOCK_FILE_TRIES = 20,
    CLOCK_FILE_PAUSE_US = 1000
};

static bool read_clock_file(const char *path, int64_t *now)
{
    FILE *file = fopen(path, "re");
    char line[64];
    char *end = line;

    if (!file)
        return false;
    if (fgets(line, sizeof line, file))
        *now = strtoll(line, &end, 10);
    (void)fclose(file);
    return end != line && *now > 0;
}

bool clock_read(struct ctx *cx)
{
    const char *path = cx->config->clock_file;

    if (!path) {
        cx->now = time(NULL);
        return true;
    }
    /* `echo … > file` leaves it empty for a moment. */
    for (int try = 0; try < CLOCK_FILE_TRIES; try++) {
        if (read_clock_file(path, &cx->now))
            return true;
        clock_sleep_us(CLOCK_FILE_PAUSE_US);
    }
    return fail(cx, E_UNAVAILABLE, "The file that CLOCK_FILE names does not hold a Unix time.");
}

int64_t clock_elapsed_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void clock_sleep_us(int64_t microseconds)
{
    struct timespec pause = { microseconds / 1000000, microseconds % 1000000 * 1000 };

    nanosleep(&pause, NULL);
}
