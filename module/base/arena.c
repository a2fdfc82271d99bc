#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS
#endif
#endif

/* Under ASan each allocation is its own block, or the arena would hide overruns. */
#if defined(__SANITIZE_ADDRESS__) || defined(SEPARATE_ALLOCATIONS)
enum {
    KEPT_SIZE = 0,
    BLOCK_SIZE = 0
};
#else
enum {
    KEPT_SIZE = 256 * 1024,
    BLOCK_SIZE = 64 * 1024
};
#endif

struct block {
    struct block *previous;
    alignas(max_align_t) char bytes[];
};

struct cleanup {
    struct cleanup *previous;
    void (*release)(void *);
    void *object;
};

struct arena {
    char *next;
    size_t room;
    size_t used;
    struct block *blocks;
    struct cleanup *cleanups;
    alignas(max_align_t) char kept[];
};

void *must_have(void *allocation)
{
    if (!allocation) {
        (void)fputs("slipway: out of memory\n", stderr);
        abort();
    }
    return allocation;
}

struct arena *arena_open(void)
{
    struct arena *arena = must_have(malloc(sizeof *arena + KEPT_SIZE));

    *arena = (struct arena){ .next = arena->kept, .room = KEPT_SIZE };
    return arena;
}

size_t arena_reset(struct arena *arena)
{
    size_t used = arena->used;

    for (struct cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->previous)
        cleanup->release(cleanup->object);
    while (arena->blocks) {
        struct block *block = arena->blocks;

        arena->blocks = block->previous;
        free(block);
    }
    *arena = (struct arena){ .next = arena->kept, .room = KEPT_SIZE };
    return used;
}

void arena_close(struct arena *arena)
{
    arena_reset(arena);
    free(arena);
}

static char *add_block(struct arena *arena, size_t size)
{
    struct block *block = must_have(size < SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL);

    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_bytes(struct arena *arena, size_t size)
{
    size_t padded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    char *bytes;

    arena->used += size;
    if (size >= arena->room) {
        if (size + 1 > BLOCK_SIZE / 4)
            return add_block(arena, size);
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    bytes = arena->next;
    arena->next += padded;
    arena->room -= padded;
    return bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t total;

    if (__builtin_mul_overflow(count, size, &total))
        return must_have(NULL);
    return memset(arena_bytes(arena, total), 0, total);
}

void arena_defer(struct arena *arena, void (*release)(void *), void *object)
{
    struct cleanup *cleanup = arena_bytes(arena, sizeof *cleanup);

    *cleanup = (struct cleanup){ arena->cleanups, release, object };
    arena->cleanups = cleanup;
}

char *arena_copy_n(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_bytes(arena, length + 1);

    if (length > 0)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *arena_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy_n(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    char short_text[256];
    va_list again;
    size_t length;
    char *text;

    va_copy(again, arguments);
    length = (size_t)vsnprintf(short_text, sizeof short_text, format, arguments);
    if (length < sizeof short_text) {
        text = arena_copy_n(arena, short_text, length);
    } else {
        text = arena_bytes(arena, length + 1);
        (void)vsnprintf(text, length + 1, format, again);
    }
    va_end(again);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
