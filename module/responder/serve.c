#include "responder/serve.h"

#include "base/calendar.h"
#include "base/clock.h"
#include "base/config.h"
#include "base/log.h"
#include "base/strings.h"
#include "doors/exchange.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    READ_STEP = 64 * 1024,
    LONGEST_LOGGED_METHOD = 10,
    STATUS_NO_CONTENT = 204,
    STATUS_NOT_MODIFIED = 304,
};

static const struct {
    int status;
    const char *phrase;
} phrases[] = {
    { 200, "OK" },
    { 201, "Created" },
    { 202, "Accepted" },
    { 204, "No Content" },
    { 302, "Found" },
    { 303, "See Other" },
    { 304, "Not Modified" },
    { 400, "Bad Request" },
    { 401, "Unauthorized" },
    { 403, "Forbidden" },
    { 404, "Not Found" },
    { 405, "Method Not Allowed" },
    { 409, "Conflict" },
    { 413, "Content Too Large" },
    { 422, "Unprocessable Content" },
    { 429, "Too Many Requests" },
    { 500, "Internal Server Error" },
    { 502, "Bad Gateway" },
    { 503, "Service Unavailable" },
};

static const char *status_phrase(int status)
{
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "Status";
}

/* REQUEST_URI is the one variable that every web server leaves as the client sent it. */
static bool read_address(struct ctx *cx, struct request *request)
{
    const char *uri = request_variable(request, "REQUEST_URI");
    const char *base = cx->config->public_path;
    size_t length;

    if (!uri || !*request->method)
        return fail(cx, E_INVALID, "The web server must pass REQUEST_METHOD and REQUEST_URI.");
    if (!string_starts_with(uri, base) || !strchr("/?", uri[strlen(base)]))
        return fail(cx, E_NOT_FOUND, "There is nothing here. Slipway is at %s.",
                    config_link(cx, "/"));
    uri += strlen(base);
    length = strcspn(uri, "?");
    request->path = length > 0 ? arena_copy_n(cx->arena, uri, length) : "/";
    request->query = uri + length + (uri[length] == '?');
    return true;
}

static bool refuse_large_body(struct ctx *cx)
{
    return fail(cx, E_TOO_LARGE, "The request's body is larger than %d MiB.", LARGEST_BODY >> 20);
}

/* Apache passes a chunked body on without saying how long it is. */
static bool read_unmeasured_body(struct ctx *cx, const struct transport *transport,
                                 struct request *request)
{
    struct buffer body = { .arena = cx->arena };
    size_t got;

    do {
        got = transport->read(transport->stream, buffer_room(&body, READ_STEP), READ_STEP);
        body.length += got;
    } while (got == READ_STEP && body.length <= LARGEST_BODY);
    request->body = buffer_text(&body);
    request->body_length = body.length;
    return body.length <= LARGEST_BODY || refuse_large_body(cx);
}

static bool read_body(struct ctx *cx, const struct transport *transport, struct request *request)
{
    const char *declared = request_variable(request, "CONTENT_LENGTH");
    int64_t length;
    char *body;

    if (!declared || !*declared)
        return !request_variable(request, "HTTP_TRANSFER_ENCODING") ||
               read_unmeasured_body(cx, transport, request);
    if (declared[strspn(declared, "0123456789")])
        return fail(cx, E_INVALID, "Content-Length must be a number of bytes.");
    if (!string_to_integer(declared, &length) || length > LARGEST_BODY)
        return refuse_large_body(cx);
    request->body = body = arena_bytes(cx->arena, (size_t)length + 1);
    request->body_length = transport->read(transport->stream, body, (size_t)length);
    body[request->body_length] = '\0';
    return request->body_length == (size_t)length ||
           fail(cx, E_INVALID, "The body ended after %zu of its %" PRId64 " bytes. Send it again.",
                request->body_length, length);
}

static void write_text(const struct transport *transport, const char *text)
{
    transport->write(transport->stream, text, strlen(text));
}

static void write_response(const struct transport *transport, const struct response *response,
                           bool head_only)
{
    bool has_body =
        response->status != STATUS_NO_CONTENT && response->status != STATUS_NOT_MODIFIED;
    char lines[128];

    (void)snprintf(lines, sizeof lines,
                   has_body ? "Status: %d %s\r\nContent-Length: %zu\r\n" : "Status: %d %s\r\n",
                   response->status, status_phrase(response->status), response->body.length);
    write_text(transport, lines);
    if (has_body && response->content_type) {
        write_text(transport, "Content-Type: ");
        write_text(transport, response->content_type);
        write_text(transport, "\r\n");
    }
    if (response->headers.length > 0)
        transport->write(transport->stream, response->headers.data, response->headers.length);
    write_text(transport, "\r\n");
    if (has_body && !head_only && response->body.length > 0)
        transport->write(transport->stream, response->body.data, response->body.length);
}

static void log_request(struct ctx *cx, const char *method, const struct response *response,
                        int64_t microseconds)
{
    char time[RFC3339_LENGTH + 1] = "-";

    if (cx->now != 0 || clock_read(cx))
        calendar_rfc3339(cx->now, time);
    log_line("%s %s %s %d %s %" PRId64 "us workspace=%" PRId64 " actor=%" PRId64, time,
             *method ? method : "-", response->route ? response->route : "-", response->status,
             response->error_name ? response->error_name : "-", microseconds,
             response->workspace_id, response->actor_id);
}

size_t serve_request(struct ctx *cx, const struct transport *transport)
{
    int64_t began = clock_elapsed_us();
    struct request request = { .variables = transport->variables, .body = "" };
    struct response response = { .headers.arena = cx->arena, .body.arena = cx->arena };
    const char *method = request_variable(&request, "REQUEST_METHOD");
    bool was_read;

    request.method = method ? method : "";
    method =
        arena_copy_n(cx->arena, request.method, strnlen(request.method, LONGEST_LOGGED_METHOD));
    was_read = cx->error.code == E_NONE && read_address(cx, &request) &&
               read_body(cx, transport, &request);
    if (was_read)
        doors_serve(cx, &request, &response);
    else
        doors_refuse(cx, &response);
    write_response(transport, &response, string_equal(request.method, "HEAD"));
    transport->finish(transport->stream, was_read);
    log_request(cx, method, &response, clock_elapsed_us() - began);
    return request.body_length;
}
