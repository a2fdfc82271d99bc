#include "base/dial.h"

#include "base/config.h"
#include "base/guard.h"

enum {
    CONNECT_TIMEOUT_MS = 10000
};

/* The guard looks at the address that is about to be connected to, so that no spelling of a host
 * and no second answer from DNS gets past it. */
static curl_socket_t open_socket(void *argument, curlsocktype purpose, struct curl_sockaddr *to)
{
    struct dial *dial = argument;
    struct in6_addr address;
    const char *objection = NULL;

    (void)purpose;
    if (!guard_address_of(&to->addr, &address))
        return CURL_SOCKET_BAD;
    if (!dial->is_operators)
        objection = guard_objection(dial->cx->arena, dial->cx->config->allow_hosts, dial->url,
                                    &address, dial->has_secret);
    if (objection) {
        dial->barred_because = objection;
        return CURL_SOCKET_BAD;
    }
    dial->opened_socket = true;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
}

void dial_prepare(CURL *curl, struct dial *dial, int64_t timeout_ms)
{
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); /* or a slow DNS server outlasts the timeout */
#endif
    if (dial->cx->config->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, dial->cx->config->ca_file);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* or the guard would see only the proxy */
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, dial);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(timeout_ms > 0 ? timeout_ms : 1));
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
}

const char *dial_objection(const struct dial *dial, CURLcode code)
{
    struct ctx *cx = dial->cx;

    if (code != CURLE_COULDNT_CONNECT || !dial->barred_because || dial->opened_socket)
        return NULL;
    return arena_format(cx->arena, "%s. %s", dial->barred_because,
                        guard_remedy(cx->arena, cx->config->allow_hosts, dial->url));
}
