/* Lists: {"data":[…],"next_cursor":…}, paged by a position that a signed cursor carries. */
#ifndef SLIPWAY_OPERATIONS_PAGING_H
#define SLIPWAY_OPERATIONS_PAGING_H

#include "operations/operation.h"

enum {
    DEFAULT_LIMIT = 50,
    LARGEST_LIMIT = 200,
};

/* For an input struct with `int64_t limit` and `const char *cursor`. */
#define PAGING_FIELDS(owner) \
    FIELD_INTEGER(owner, limit, 1, LARGEST_LIMIT, OPTIONAL, "How many to list; 50 if left out."), \
        FIELD_TEXT(owner, cursor, 1000, OPTIONAL, "The next_cursor of the page before.")

/* The input of a list that has no filters. */
struct paging_input {
    int64_t limit;
    const char *cursor;
};
extern const struct field paging_fields[];

struct paging {
    int64_t limit;    /* read one row more than this, to learn whether another page follows */
    int64_t position; /* go on past this one; INT64_MAX on the first page */
    const char *mark; /* a service's own cursor, which the next of ours carries too; or NULL */
};

bool paging_read(struct call *call, int64_t limit, const char *cursor, struct paging *paging);

/* Opens the list, and says how many of the `rows_read` belong on this page. */
size_t paging_begin(struct call *call, const struct paging *paging, size_t rows_read);
/* Closes it. `last_position` is the last shown row's, and counts only when more were read. */
bool paging_end(struct call *call, const struct paging *paging, size_t rows_read,
                int64_t last_position);

#endif
