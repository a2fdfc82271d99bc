/* Memory that lives until the request or job ends. */
#ifndef SLIPWAY_BASE_ARENA_H
#define SLIPWAY_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena;

struct arena *arena_open(void);
void arena_close(struct arena *arena);
/* Frees everything allocated since the last reset, and says how many bytes that was. */
size_t arena_reset(struct arena *arena);

/* Zeroed and aligned. Never NULL: exhaustion ends the process. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* Like arena_alloc, but not zeroed. */
void *arena_bytes(struct arena *arena, size_t size) __attribute__((returns_nonnull));
/* Runs release(object) at reset, newest first. For objects that a library allocated. */
void arena_defer(struct arena *arena, void (*release)(void *), void *object);

/* NULL stays NULL. */
char *arena_copy(struct arena *arena, const char *text);
/* Copies length bytes and ends them with a NUL. */
char *arena_copy_n(struct arena *arena, const char *bytes, size_t length);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Ends the process when an allocation outside the arena came back NULL. */
void *must_have(void *allocation) __attribute__((returns_nonnull));

#endif
