#include "store/schema.h"

#include "base/db.h"

enum {
    RETRY_AFTER_SECONDS = 30
};

bool store_schema_require(struct ctx *cx, int64_t version)
{
    if (version == SCHEMA_VERSION)
        return true;
    if (version > SCHEMA_VERSION)
        error_record(cx, E_UNAVAILABLE, NULL,
                     "The database's tables belong to a newer Slipway, and `slipway migrate` does "
                     "not go back. Install the newer programs and restart them.");
    else
        error_record(cx, E_UNAVAILABLE, NULL,
                     "The database's tables are older than this Slipway. Run `slipway migrate`.");
    cx->error.retry_after = RETRY_AFTER_SECONDS;
    return false;
}

bool store_schema_check(struct ctx *cx)
{
    int64_t version = 0;
    bool found;

    return db_row(cx, &found, "SELECT schema_version FROM slipway_installation WHERE id = 1",
                  NO_ARGS, COLS(col_integer(&version))) &&
           store_schema_require(cx, version);
}
