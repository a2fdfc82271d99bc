#ifndef SLIPWAY_STORE_CONNECTIONS_H
#define SLIPWAY_STORE_CONNECTIONS_H

#include "model/connection.h"

/* All of a workspace's, oldest first: at most MOST_CONNECTIONS. */
bool store_connections(struct ctx *cx, int64_t workspace_id, struct connections *all);
/* E_NOT_FOUND when the workspace has none with that id. */
bool store_connection(struct ctx *cx, int64_t workspace_id, const char *id,
                      struct connection *connection);

bool store_connection_add(struct ctx *cx, const struct connection *connection);
bool store_connection_update(struct ctx *cx, const struct connection *connection);
bool store_connection_delete(struct ctx *cx, const struct connection *connection);

/* The sealed tokens of a connection whose tokens expire. */
bool store_grant(struct ctx *cx, const struct connection *connection, struct bytes *sealed);
bool store_grant_set(struct ctx *cx, const struct connection *connection, struct bytes sealed);
/* Takes the lease on renewing them, if they are still `sealed` and nobody else holds it. */
bool store_grant_claim(struct ctx *cx, const struct connection *connection, struct bytes sealed,
                       int64_t until, bool *claimed);
/* Ends that lease. Does nothing if an owner has saved other credentials since `old` was read. */
bool store_grant_replace(struct ctx *cx, const struct connection *connection, struct bytes old,
                         struct bytes sealed);

#endif
