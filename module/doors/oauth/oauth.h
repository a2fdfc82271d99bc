/* The OAuth door, for programs: discovery, registration, tokens and revocation. */
#ifndef SLIPWAY_DOORS_OAUTH_OAUTH_H
#define SLIPWAY_DOORS_OAUTH_OAUTH_H

#include "doors/exchange.h"

#define AUTHORIZE_PATH "/oauth/authorize"

/* Answers the request, errors included. False, having done nothing, if its path is another's. */
bool oauth_serve(struct ctx *cx, const struct request *request, struct response *response);

/* OAuth's name for one of our errors. */
const char *oauth_error_name(const struct error *error);

#endif
