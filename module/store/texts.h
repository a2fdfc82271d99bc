/* Values that a site's fields have had, and the snapshots that name them. */
#ifndef SLIPWAY_STORE_TEXTS_H
#define SLIPWAY_STORE_TEXTS_H

#include "base/crypto.h"
#include "text/format.h"

enum {
    FOR_GOOD = 0
};

/* One field of a snapshot. */
struct snapshot_field {
    const char *snapshot_id;
    const char *name;
    struct digest item_key;
    enum text_format format;
    struct digest value;
};

/* Keeps `text` at least until `expires_at`, or FOR_GOOD, and gives its digest. */
bool store_text_keep(struct ctx *cx, int64_t workspace_id, const char *text, int64_t expires_at,
                     struct digest *digest);
bool store_text(struct ctx *cx, int64_t workspace_id, struct digest digest, const char **text);

/* Keeps it at least until `expires_at`, or FOR_GOOD. */
bool store_snapshot_keep(struct ctx *cx, int64_t workspace_id, const struct snapshot_field *field,
                         int64_t expires_at);
/* Looks up `field`'s snapshot and name, and fills in the rest. `found` is false when the snapshot
 * is unknown or has expired; `field->name` becomes NULL when it has no such field. */
bool store_snapshot(struct ctx *cx, int64_t workspace_id, struct snapshot_field *field,
                    bool *found);

#endif
