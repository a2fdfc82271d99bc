/* A process that answers requests. */
#ifndef SLIPWAY_RESPONDER_WORKER_H
#define SLIPWAY_RESPONDER_WORKER_H

#include "base/config.h"

/* Answers FastCGI requests on `listener` until it has had `most_requests`, or until SIGTERM, which
 * lets the one in hand finish. Returns the process's exit status. */
int worker_serve_fastcgi(const struct config *config, int listener, int64_t most_requests);

/* Answers the one request of a CGI process. */
void worker_serve_cgi(struct ctx *cx);

#endif
