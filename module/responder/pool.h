/* The master process and its preforked workers. */
#ifndef SLIPWAY_RESPONDER_POOL_H
#define SLIPWAY_RESPONDER_POOL_H

#include "base/context.h"

/* Keeps WORKERS workers running until SIGTERM or SIGINT, and returns once the requests in flight
 * are answered. On SIGHUP it becomes `program` afresh. It never touches the database. False if
 * there is no socket to listen on. */
bool pool_run(struct ctx *cx, char *program);

#endif
