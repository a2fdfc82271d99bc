#include "doors/rest/rest.h"

#include "base/json_writer.h"
#include "base/strings.h"
#include "doors/form.h"
#include "doors/routes.h"
#include "views/error.h"

#include <inttypes.h>
#include <strings.h>

enum {
    LONGEST_IDEMPOTENCY_KEY = 255,
    STATUS_OK = 200,
    STATUS_NOT_MODIFIED = 304,
    STATUS_UNAVAILABLE = 503,
    USUAL_RETRY_AFTER = 5,
};

void response_begin_json(struct response *response, int status, int64_t retry_after)
{
    response->status = status;
    response->content_type = "application/json";
    response_header(response, "X-Content-Type-Options", "nosniff");
    if (retry_after == 0 && status == STATUS_UNAVAILABLE)
        retry_after = USUAL_RETRY_AFTER;
    if (retry_after > 0)
        response_header(response, "Retry-After",
                        arena_format(response->headers.arena, "%" PRId64, retry_after));
}

void rest_refuse(struct ctx *cx, struct response *response)
{
    response_begin_json(response, error_status(cx->error.code), cx->error.retry_after);
    response_header(response, "Cache-Control", "no-store");
    if (cx->error.code == E_UNAUTHORIZED)
        response_header(response, "WWW-Authenticate", "Bearer");
    response->error_name = error_name(cx->error.code);
    response->body.length = 0;
    put_object(&response->body, NULL);
    view_error(&response->body, "error", &cx->error);
    end_object(&response->body);
}

static const struct route *find_route(struct ctx *cx, const struct request *request,
                                      struct response *response)
{
    const char *method = string_equal(request->method, "HEAD") ? "GET" : request->method;
    struct buffer allowed = { .arena = cx->arena };

    for (const struct route *route = routes; route->method; route++) {
        if (!path_matches(route->pattern, request->path))
            continue;
        response->route = route->pattern;
        if (string_equal(route->method, method))
            return route;
        buffer_add_text(&allowed, allowed.length ? ", " : "");
        buffer_add_text(&allowed, string_equal(route->method, "GET") ? "GET, HEAD" : route->method);
    }
    if (allowed.length == 0) {
        error_record(cx, E_NOT_FOUND, NULL, "There is nothing at this address.");
        return NULL;
    }
    response_header(response, "Allow", buffer_text(&allowed));
    error_record(cx, E_METHOD_NOT_ALLOWED, NULL, "This address takes only %s.", allowed.data);
    return NULL;
}

const char *request_bearer(struct ctx *cx, const struct request *request)
{
    const char *header = request_variable(request, "HTTP_AUTHORIZATION");

    if (!header || strncasecmp(header, "Bearer ", strlen("Bearer ")) != 0)
        return NULL;
    return string_trim(cx->arena, header + strlen("Bearer "));
}

struct digest request_token(struct ctx *cx, const struct request *request)
{
    const char *token = request_bearer(cx, request);

    return token ? digest_of(token) : (struct digest){ 0 };
}

static bool is_blank(const struct request *request)
{
    size_t start = byte_order_mark_length(request->body);

    return start + strspn(request->body + start, " \t\r\n") == request->body_length;
}

static bool read_body(struct ctx *cx, const struct request *request, struct json **input)
{
    struct json *query = json_new_object(cx->arena);

    if (!form_read(cx, request->query, query) || !input_read(cx, NULL, query, true, NULL))
        return false;
    *input = query;
    if (is_blank(request))
        return true;
    return json_parse(cx, request->body, request->body_length, input) &&
           (json_kind(*input) == JSON_OBJECT ||
            fail(cx, E_INVALID, "The body must be a JSON object."));
}

static bool read_idempotency_key(struct call *call, const struct request *request)
{
    struct ctx *cx = call->cx;
    const char *key = request_variable(request, "HTTP_IDEMPOTENCY_KEY");

    if (!key || !*key || !string_equal(request->method, "POST"))
        return true;
    if (strlen(key) > LONGEST_IDEMPOTENCY_KEY)
        return fail_field(cx, E_INVALID, "Idempotency-Key",
                          "Idempotency-Key is longer than the limit of %d characters.",
                          LONGEST_IDEMPOTENCY_KEY);
    call->idempotency_key = key;
    call->request_text = arena_format(cx->arena, "%s\n%s", request->path, request->body);
    return true;
}

static bool run(struct call *call, const struct route *route, const struct request *request)
{
    struct ctx *cx = call->cx;
    const struct operation *operation = route->operation;
    bool reads = string_equal(route->method, "GET");
    struct json *input = reads ? json_new_object(cx->arena) : NULL;

    /* A stranger's body is not worth parsing. */
    if (!reads && operation->right != RIGHT_PUBLIC && !call_authenticate(call))
        return false;
    return (reads ? form_read(cx, request->query, input) : read_body(cx, request, &input)) &&
           path_read(cx, route->pattern, request->path, input) &&
           read_idempotency_key(call, request) && operation_run(operation, call, input, reads);
}

static void tag(struct ctx *cx, const struct request *request, struct response *response)
{
    const char *known = request_variable(request, "HTTP_IF_NONE_MATCH");
    struct bytes body = { response->body.data, response->body.length };
    const char *etag = arena_format(cx->arena, "\"%s\"", crypto_checksum(cx->arena, body));

    response_header(response, "ETag", etag);
    response_header(response, "Cache-Control", "private, no-cache");
    if (known && (strstr(known, etag) || string_equal(known, "*"))) {
        response->status = STATUS_NOT_MODIFIED;
        response->body.length = 0;
    }
}

bool rest_serve(struct ctx *cx, const struct request *request, struct response *response)
{
    const struct route *route = find_route(cx, request, response);
    struct call call = { .cx = cx,
                         .session.door = DOOR_REST,
                         .token = request_token(cx, request),
                         .client_address = request_variable(request, "REMOTE_ADDR") };
    bool done = route && run(&call, route, request);

    response->workspace_id = call.session.workspace.id;
    response->actor_id = call.session.actor.id;
    if (!done)
        return false;
    response_begin_json(response, call.status, 0);
    response->body = call.out;
    if (call.replayed)
        response_header(response, "Idempotent-Replayed", "true");
    if (string_equal(route->method, "GET") && call.status == STATUS_OK)
        tag(cx, request, response);
    else
        response_header(response, "Cache-Control", "no-store");
    return true;
}
