/* What http.c and smtp.c share: libcurl, made to connect only where the guard allows. */
#ifndef SLIPWAY_BASE_DIAL_H
#define SLIPWAY_BASE_DIAL_H

#include "base/context.h"
#include "base/url.h"

#include <curl/curl.h>

struct dial {
    struct ctx *cx;
    const struct url_parts *url;
    bool has_secret;
    bool is_operators; /* the address is from the operator's settings, and needs no guard */
    /* What happened. */
    bool opened_socket;
    const char *barred_because;
};

/* `dial` must outlive the transfer. */
void dial_prepare(CURL *curl, struct dial *dial, int64_t timeout_ms);
/* If the guard is why the transfer failed: its objection and the remedy, to follow the host's name.
 */
const char *dial_objection(const struct dial *dial, CURLcode code);

#endif
