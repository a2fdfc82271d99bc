/* What the destinations share: a call to a JSON API, and what its answer means. */
#ifndef SLIPWAY_DESTINATIONS_SERVICE_H
#define SLIPWAY_DESTINATIONS_SERVICE_H

#include "base/http.h"
#include "base/json.h"
#include "destinations/destination.h"

struct service_answer {
    struct http_response response; /* status 0 when none came */
    struct json *json;             /* NULL when the body is not JSON; an error's is kept too */
};

/* Sends `request` with the site's timeout and a size limit, asking for JSON unless it has headers
 * of its own. OUTCOME_DONE is a 2xx answer with JSON in it, or a 204. */
enum outcome service_call(struct ctx *cx, const struct site *site, struct http_request request,
                          struct service_answer *answer);

/* What an answer that arrived in full means: the second half of service_call. */
enum outcome service_judge(struct ctx *cx, const struct site *site,
                           const struct http_request *request, struct service_answer *answer);

/* A public page, with no credentials and redirects followed. */
enum outcome service_visit(struct ctx *cx, const struct site *site, const char *url,
                           struct http_response *response);

/* Returns `outcome`, with this sentence in place of any that cx holds. */
enum outcome service_say(struct ctx *cx, enum outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
