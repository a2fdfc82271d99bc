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

/* Takes the socket that was kept over a reload or that systemd passed, and otherwise makes the one
 * that LISTEN names. */
bool listener_open(struct ctx *cx, struct listener *listener);

/* Lets listener_open find the socket again after this process has called exec. */
void listener_keep(struct arena *arena, const struct listener *listener);

/* Whether a connection waits that no worker has taken yet. */
bool listener_has_queue(const struct listener *listener);

#endif
