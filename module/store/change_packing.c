/* The format: each value in the order of SHOWN_COLUMNS, ended by a NUL. A number is written in
 * base 32, lowest digit first; text as it is; no text as one byte that UTF-8 never has. A record
 * from before a column was added ends early, and that column reads as empty. */
#include "store/change_packing.h"

#include "base/buffer.h"
#include "store/change_columns.h"

#define NO_TEXT "\xff"

enum {
    DIGIT_BITS = 5,
    DIGIT_MASK = (1 << DIGIT_BITS) - 1,
    DIGIT_ZERO = '@',
};

struct unpacking {
    const char *at;
    const char *end;
};

static void pack_text(struct buffer *out, const char *text)
{
    buffer_add_text(out, text ? text : NO_TEXT);
    buffer_add_char(out, '\0');
}

static void pack_integer(struct buffer *out, uint64_t value)
{
    for (; value > 0; value >>= DIGIT_BITS)
        buffer_add_char(out, (char)(DIGIT_ZERO + (value & DIGIT_MASK)));
    buffer_add_char(out, '\0');
}

static const char *unpack_text(struct unpacking *in)
{
    const char *text = in->at;

    if (text >= in->end)
        return NULL;
    if (*text == *NO_TEXT) {
        in->at += sizeof NO_TEXT;
        return NULL;
    }
    in->at += strlen(text) + 1;
    return text;
}

static uint64_t unpack_integer(struct unpacking *in)
{
    uint64_t value = 0;

    if (in->at >= in->end)
        return 0;
    for (unsigned shift = 0; *in->at; shift += DIGIT_BITS)
        value |= (uint64_t)(*in->at++ & DIGIT_MASK) << shift % 64;
    in->at++;
    return value;
}

#define PACK_text(member) pack_text(&out, change->member);
#define PACK_integer(member) pack_integer(&out, (uint64_t)change->member);
#define PACK_optional PACK_integer
#define AS_PACKING(column, member, type) PACK_##type(member)

#define UNPACK_text(member) change->member = unpack_text(&in);
#define UNPACK_integer(member) change->member = (__typeof__(change->member))unpack_integer(&in);
#define UNPACK_optional UNPACK_integer
#define AS_UNPACKING(column, member, type) UNPACK_##type(member)

struct bytes change_pack(struct arena *arena, const struct change *change)
{
    struct buffer out = { .arena = arena };

    SHOWN_COLUMNS(AS_PACKING)
    return (struct bytes){ out.data, out.length };
}

void change_unpack_whole(struct bytes shown, struct change *change)
{
    struct unpacking in = { shown.data, (const char *)shown.data + shown.length };

    SHOWN_COLUMNS(AS_UNPACKING)
}

void change_unpack(const struct packed_change *packed, struct change *change)
{
    change_unpack_whole(packed->shown, change);
    change->number = packed->number;
    change->flags = packed->flags;
}

struct changes changes_unpack(struct arena *arena, const struct db_list *list)
{
    const struct packed_change *rows = list->items;
    struct change *items = arena_alloc(arena, list->count, sizeof *items);

    for (size_t i = 0; i < list->count; i++)
        change_unpack(&rows[i], &items[i]);
    return (struct changes){ items, list->count };
}
