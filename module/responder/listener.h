/* The socket on which requests arrive. */
#ifndef SLIPWAY_RESPONDER_LISTENER_H
#define SLIPWAY_RESPONDER_LISTENER_H

#include "base/context.h"

struct listener {
    int descriptor;
    const char *own_path; /* NULL when the socket is systemd's, and outlives us */
};

/* How mod_fcgid and spawn-fcgi hand a socket over. */
bool listener_is_standard_input(void);

/* Takes systemd's socket if it passed one, and otherwise makes the one that LISTEN names. */
bool listener_open(struct ctx *cx, struct listener *listener);

/* Whether a connection waits that no worker has taken yet. */
bool listener_has_queue(const struct listener *listener);

#endif
