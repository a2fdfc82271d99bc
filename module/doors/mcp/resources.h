/* What has an address, such as slipway://{workspace}/change/{id}. */
#ifndef SLIPWAY_DOORS_MCP_RESOURCES_H
#define SLIPWAY_DOORS_MCP_RESOURCES_H

#include "doors/mcp/rpc.h"

/* Leaves it in `rpc->call.out`. The part up to the workspace may be left out, and a change's id
 * will do by itself. */
bool mcp_read_address(struct rpc *rpc, const char *address);

bool mcp_list_resources(struct rpc *rpc);
bool mcp_list_templates(struct rpc *rpc);
bool mcp_read_resource(struct rpc *rpc);

#endif
