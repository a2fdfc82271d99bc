/* One request, from CGI's variables and streams to the doors and back. */
#ifndef SLIPWAY_RESPONDER_SERVE_H
#define SLIPWAY_RESPONDER_SERVE_H

#include "base/context.h"

/* What FastCGI and plain CGI each provide. */
struct transport {
    char **variables;
    void *stream;
    /* Reads fewer than `length` bytes only at the end of the input. */
    size_t (*read)(void *stream, char *bytes, size_t length);
    void (*write)(void *stream, const char *bytes, size_t length);
    /* Completes the response. The variables are gone after it. */
    void (*finish)(void *stream, bool body_was_read);
};

/* Answers and logs the request, and returns the size of its body. If cx already holds an error,
 * that is the answer. */
size_t serve_request(struct ctx *cx, const struct transport *transport);

#endif
