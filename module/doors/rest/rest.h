/* The REST door: JSON in, an operation, JSON out. */
#ifndef SLIPWAY_DOORS_REST_REST_H
#define SLIPWAY_DOORS_REST_REST_H

#include "base/crypto.h"
#include "doors/exchange.h"

/* On false, the error is in cx and has not been answered. */
bool rest_serve(struct ctx *cx, const struct request *request, struct response *response);
void rest_refuse(struct ctx *cx, struct response *response);

/* The digest of the request's bearer token; unset when it has none. */
struct digest request_token(struct ctx *cx, const struct request *request);

#endif
