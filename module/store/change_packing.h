/* A change's shown columns, packed into the one column `shown`.
 *
 * The database's time on a read goes mostly by the column, so the busiest reads take this copy
 * instead. Every save writes it afresh. No other statement may update a shown column, except
 * `flags`, which is read beside it. */
#ifndef SLIPWAY_STORE_CHANGE_PACKING_H
#define SLIPWAY_STORE_CHANGE_PACKING_H

#include "base/db.h"
#include "model/change.h"

struct packed_change {
    int64_t number;
    unsigned flags;
    struct bytes shown;
};

#define PACKED_NAMES "c.number, c.flags, c.shown"
#define PACKED_COLS(packed) \
    col_integer(&(packed)->number), col_integer(&(packed)->flags), col_bytes(&(packed)->shown)

struct bytes change_pack(struct arena *arena, const struct change *change);
/* Its text points into the packed bytes. */
void change_unpack_whole(struct bytes shown, struct change *change);
void change_unpack(const struct packed_change *packed, struct change *change);
/* For a list of struct packed_change. */
struct changes changes_unpack(struct arena *arena, const struct db_list *list);

#endif
