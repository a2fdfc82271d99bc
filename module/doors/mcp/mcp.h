/* The MCP door: one JSON-RPC message in a POST, answered as plain JSON, with no sessions. */
#ifndef SLIPWAY_DOORS_MCP_MCP_H
#define SLIPWAY_DOORS_MCP_MCP_H

#include "doors/exchange.h"

/* Answers the request, errors included. False, having done nothing, if its path is another's. */
bool mcp_serve(struct ctx *cx, const struct request *request, struct response *response);

#endif
