/* What one sign-in to the app opens: a seat in each workspace of its account. */
#ifndef SLIPWAY_STORE_SEATS_H
#define SLIPWAY_STORE_SEATS_H

#include "store/sessions.h"

struct seat {
    struct session session;
    const char *slug;
    const char *name;
    /* Read in the same statement, so that the Inbox looks only for what is there. */
    bool has_windows;
    bool awaits_drafts;
};

struct seats {
    const struct seat *items; /* oldest first */
    size_t count;             /* 0 when the token is not a person's, or has ended */
    int64_t last_tick_at;
};

struct assistants {
    int64_t count;
    int64_t last_call_at; /* 0 if none has called */
};

bool store_seats(struct ctx *cx, struct digest token, struct seats *seats);
/* The one among `seats` whose workspace has the change. Fails with E_NOT_FOUND. */
bool store_seat_of_change(struct ctx *cx, const struct seats *seats, const char *change_id,
                          const struct seat **seat);
bool store_assistants(struct ctx *cx, int64_t workspace_id, struct assistants *assistants);

#endif
