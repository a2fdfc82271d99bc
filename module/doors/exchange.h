/* One HTTP request and its whole response, between the transport and the doors. */
#ifndef SLIPWAY_DOORS_EXCHANGE_H
#define SLIPWAY_DOORS_EXCHANGE_H

#include "base/buffer.h"
#include "base/context.h"

enum {
    LARGEST_BODY = 4 * 1024 * 1024
};

struct request {
    const char *method;
    const char *path;  /* as sent, still percent-encoded, with PUBLIC_URL's own path taken off */
    const char *query; /* without the "?"; "" for none */
    const char *body;  /* ended by a NUL, which body_length leaves out */
    size_t body_length;
    char **variables; /* CGI's NAME=value strings, ended by NULL */
};

struct response {
    int status;
    const char *content_type;
    struct buffer headers; /* whole lines; add them with response_header */
    struct buffer body;
    /* For the request's log line. */
    const char *route; /* the matched pattern, so that a secret in a path stays out of the log */
    int64_t workspace_id;
    int64_t actor_id;
    const char *error_name;
};

/* A CGI variable, such as "HTTP_AUTHORIZATION" or "REMOTE_ADDR"; NULL when it is absent. */
const char *request_variable(const struct request *request, const char *name);

void response_header(struct response *response, const char *name, const char *value);

/* Answers the request. The response's buffers must have cx's arena. */
void doors_serve(struct ctx *cx, const struct request *request, struct response *response);
/* Answers with the error in cx, for a request that could not be read. */
void doors_refuse(struct ctx *cx, struct response *response);

#endif
