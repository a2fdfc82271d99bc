/* The database: literal SQL with bound values, run as statements that stay prepared.
 *
 * `sql` must be a string literal, or last as long, because its address names the prepared
 * statement. Text that is read is copied into the arena. A 0 bound with arg_optional, NULL text and
 * an unset digest are stored as NULL, and NULL reads back as those. */
#ifndef SLIPWAY_BASE_DB_H
#define SLIPWAY_BASE_DB_H

#include "base/context.h"
#include "base/crypto.h"

enum db_type {
    DB_END,
    DB_INTEGER,
    DB_OPTIONAL,
    DB_TEXT,
    DB_BYTES,
    DB_DIGEST,
};

struct db_arg {
    enum db_type type;
    int64_t integer;
    struct bytes bytes;
    struct digest digest;
};

struct db_col {
    enum db_type type;
    void *into;
    size_t size;
};

#define ARGS(...) ((const struct db_arg[]){ __VA_ARGS__, { DB_END } })
#define NO_ARGS ((const struct db_arg[]){ { DB_END } })
#define arg_integer(value) \
    { \
        DB_INTEGER, .integer = (int64_t)(value) \
    }
#define arg_optional(value) \
    { \
        DB_OPTIONAL, .integer = (int64_t)(value) \
    }
#define arg_text(value) \
    { \
        DB_TEXT, .bytes.data = (1 ? (value) : (const char *)NULL) \
    }
#define arg_bytes(value) \
    { \
        DB_BYTES, .bytes = (value) \
    }
#define arg_digest(value) \
    { \
        DB_DIGEST, .digest = (value) \
    }

#define COLS(...) ((const struct db_col[]){ __VA_ARGS__, { DB_END } })
/* Into any integer, enum or bool. */
#define col_integer(pointer) \
    { \
        DB_INTEGER, (pointer), sizeof *(pointer) \
    }
#define col_optional(pointer) col_integer(pointer)
#define col_text(pointer) \
    { \
        DB_TEXT, (void *)(1 ? (pointer) : (const char **)NULL) \
    }
#define col_bytes(pointer) \
    { \
        DB_BYTES, 1 ? (pointer) : (struct bytes *)NULL \
    }
#define col_digest(pointer) \
    { \
        DB_DIGEST, 1 ? (pointer) : (struct digest *)NULL \
    }

/* Connects on first use, and again after the link was lost. Never share one across a fork. */
struct db *db_open(const struct config *config);
void db_close(struct db *db);
/* Drops the link, and with it the buffers that a large row made the client library keep. */
void db_disconnect(struct db *db);
/* Whether a value large enough for that to be worthwhile has crossed the link. */
bool db_is_bloated(const struct db *db);

bool db_run(struct ctx *cx, const char *sql, const struct db_arg *args);
/* How many rows the last db_run matched, changed or not. */
int64_t db_matched(const struct ctx *cx);
/* The AUTO_INCREMENT value that the last db_run made. */
int64_t db_inserted_id(const struct ctx *cx);

/* Reads the first row, if there is one. With a NULL `found`, there must be. */
bool db_row(struct ctx *cx, bool *found, const char *sql, const struct db_arg *args,
            const struct db_col *cols);

/* Reads every row. `cols` point into `*row`, and each row becomes a copy of it in `items`. */
struct db_list {
    void *row;
    size_t row_size;
    void *items;
    size_t count;
};
#define DB_LIST_OF(variable) \
    { \
        &(variable), sizeof(variable) \
    }
bool db_rows(struct ctx *cx, struct db_list *list, const char *sql, const struct db_arg *args,
             const struct db_col *cols);

/* Runs `work` and commits, or rolls back if it fails. After a deadlock, a cluster's conflict or
 * E_RERUN it runs `work` again, until a deadline: so `work` must have no effect outside the
 * database, and must not build on what an earlier run left in `argument`. */
bool db_transact(struct ctx *cx, bool (*work)(struct ctx *, void *), void *argument);

/* The same reruns, for work that reads and thinks first and then calls db_begin itself. */
bool db_attempt(struct ctx *cx, bool (*work)(struct ctx *, void *), void *argument);
/* A transaction that has begun already goes on. */
bool db_begin(struct ctx *cx);

/* Runs `work` on a link of its own, on which either side may be silent for as long as it likes.
 * Otherwise a server that says nothing for DATABASE_TIMEOUT is unavailable. */
bool db_patiently(struct ctx *cx, bool (*work)(struct ctx *, void *), void *argument);
/* One patient attempt, for work that cannot be run again, such as reading a stream. */
bool db_attempt_once(struct ctx *cx, bool (*work)(struct ctx *, void *), void *argument);
bool db_in_transaction(const struct ctx *cx);

/* For backups: a SELECT of any text, each row visited as it arrives. A value is ended by a NUL, and
 * NULL has no data. The visitor cannot use the database. */
typedef bool db_visitor(void *argument, const struct bytes *values);
bool db_stream(struct ctx *cx, const char *sql, db_visitor *visit, void *argument);

/* For migrations: one statement of any text, with no result. */
bool db_execute_text(struct ctx *cx, const char *sql);

/* Why the last statement failed, for callers that expect it might. */
enum db_fault {
    DB_FAULT_OTHER,
    DB_FAULT_DUPLICATE,       /* a unique key */
    DB_FAULT_SCHEMA,          /* no such table or column */
    DB_FAULT_ALREADY_APPLIED, /* DDL whose effect is already there */
};
enum db_fault db_fault(const struct ctx *cx);
/* The server's or client library's own words, for the operator. */
const char *db_fault_text(const struct ctx *cx);

#endif
