#include "doors/exchange.h"

#include "base/clock.h"
#include "doors/app/app.h"
#include "doors/mcp/mcp.h"
#include "doors/oauth/oauth.h"
#include "doors/rest/rest.h"
#include "doors/slack/slack.h"

const char *request_variable(const struct request *request, const char *name)
{
    size_t length = strlen(name);

    for (char **variable = request->variables; *variable; variable++)
        if (**variable == *name && strncmp(*variable, name, length) == 0 &&
            (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

void response_header(struct response *response, const char *name, const char *value)
{
    buffer_add_text(&response->headers, name);
    buffer_add_text(&response->headers, ": ");
    /* A line break would start another header. */
    buffer_add(&response->headers, value, strcspn(value, "\r\n"));
    buffer_add_text(&response->headers, "\r\n");
}

void doors_refuse(struct ctx *cx, struct response *response)
{
    rest_refuse(cx, response);
}

static bool serve_program(struct ctx *cx, const struct request *request, struct response *response)
{
    if (slack_has(request->path))
        return slack_serve(cx, request, response);
    return mcp_serve(cx, request, response) || oauth_serve(cx, request, response) ||
           rest_serve(cx, request, response);
}

void doors_serve(struct ctx *cx, const struct request *request, struct response *response)
{
    if (app_has(request->path))
        app_serve(cx, request, response);
    else if (!clock_read(cx) || !serve_program(cx, request, response))
        rest_refuse(cx, response);
}
