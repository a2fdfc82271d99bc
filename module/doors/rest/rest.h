/* The REST door: JSON in, an operation, JSON out. */
#ifndef SLIPWAY_DOORS_REST_REST_H
#define SLIPWAY_DOORS_REST_REST_H

#include "base/crypto.h"
#include "doors/exchange.h"

/* On false, the error is in cx and has not been answered. */
bool rest_serve(struct ctx *cx, const struct request *request, struct response *response);
void rest_refuse(struct ctx *cx, struct response *response);

/* The status and headers of a JSON answer. A `retry_after` of 0 is none, or the usual for a 503. */
void response_begin_json(struct response *response, int status, int64_t retry_after);

/* NULL when the request has no bearer token. */
const char *request_bearer(struct ctx *cx, const struct request *request);
/* Its digest; unset when there is none. */
struct digest request_token(struct ctx *cx, const struct request *request);

#endif
