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

#endif
