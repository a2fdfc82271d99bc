/* What db.c and db_link.c share. Nothing else includes this. */
#ifndef SLIPWAY_BASE_DB_LINK_H
#define SLIPWAY_BASE_DB_LINK_H

#include "base/db.h"

#include <mysql.h>

enum {
    STATEMENT_SLOTS = 512 /* well above the number of SQL literals in the program */
};

struct db {
    const struct config *config;
    MYSQL *link;
    struct {
        const char *sql;
        MYSQL_STMT *handle;
    } statements[STATEMENT_SLOTS];
    size_t statement_count;
    bool in_transaction;
    bool lost_conflict; /* so the server has rolled this transaction back, or must */
    bool is_patient;
    bool bloated;
    int64_t matched;
    int64_t inserted_id;
    unsigned fault;
    char fault_text[MYSQL_ERRMSG_SIZE];
};

bool db_connect(struct ctx *cx);
/* Keeps the error of `statement`, or of the link when that is NULL. Always false. */
bool db_note_fault(struct db *db, MYSQL_STMT *statement);
/* Turns the kept error into the request's. Always false. */
bool db_report_fault(struct ctx *cx);
/* Whether the kept error says that the link is gone. */
bool db_link_lost(const struct db *db);
/* Whether it says that the statement lost to another, on this server or on another node. */
bool db_conflicted(const struct db *db);

/* As of its last answer. A migration's DDL ends one without our asking. */
bool db_server_has_transaction(const struct db *db);
/* Asks the server whether the transaction is still open. If not, that is kept as a conflict. */
bool db_transaction_stands(struct db *db);

/* Paces the reruns of one statement or transaction. Starts zeroed. */
struct rerun {
    int64_t deadline_us;
    uint32_t pause_us;
};
/* Waits a little, at random. False once there have been reruns for long enough. */
bool db_await_rerun(struct rerun *rerun);

#endif
