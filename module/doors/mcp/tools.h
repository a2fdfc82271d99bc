/* The tools. Each is an operation of REST's, under the same names for its arguments. */
#ifndef SLIPWAY_DOORS_MCP_TOOLS_H
#define SLIPWAY_DOORS_MCP_TOOLS_H

#include "doors/mcp/rpc.h"

enum tool_hint {
    TOOL_READS_ONLY = 1,
    TOOL_DESTRUCTIVE = 2, /* it can end a change, or put one on the site */
    TOOL_OPEN_WORLD = 4,
};

struct tool {
    const char *name;
    const char *title;
    const char *description;
    unsigned hints;

    /* Either it is one operation, whose `change_id` it calls `id`, */
    const struct operation *operation;
    /* or it has arguments of its own, and chooses the operation by them. */
    const struct field *(*fields)(struct arena *);
    bool (*run)(struct rpc *, struct json *arguments);
};

/* Ended by an empty tool. */
extern const struct tool tools[];

/* How to work with Slipway, for an assistant that has been admitted. */
const char *mcp_instructions(const struct rpc *rpc);
/* What an assistant should do about an error, or NULL if its message says it all. */
const char *mcp_advice(enum error_code code);

bool mcp_list_tools(struct rpc *rpc);
bool mcp_call_tool(struct rpc *rpc);

#endif
