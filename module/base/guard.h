/* Which addresses Slipway may connect to. Workspaces supply URLs, so nothing but the public
 * internet is open to them unless the operator names a host in ALLOW_HOSTS. */
#ifndef SLIPWAY_BASE_GUARD_H
#define SLIPWAY_BASE_GUARD_H

#include "base/url.h"

#include <netinet/in.h>

/* Addresses are IPv6, with IPv4 mapped into it. False for any other family. */
bool guard_address_of(const struct sockaddr *socket_address, struct in6_addr *address);
bool guard_parse_address(const char *text, struct in6_addr *address);

bool guard_is_public(const struct in6_addr *address);

/* Whether an entry of `allow_hosts` (NULL for none) names the URL's host, or the address that it
 * resolved to. An entry with a port names only that port. */
bool guard_allows(struct arena *arena, const char *allow_hosts, const struct url_parts *url,
                  const struct in6_addr *address);

/* NULL if a request may be sent there; else why not, as a clause that follows the host's name. */
const char *guard_objection(struct arena *arena, const char *allow_hosts,
                            const struct url_parts *url, const struct in6_addr *address,
                            bool has_secret);

/* The sentence that tells the operator how to allow the URL's host. */
const char *guard_remedy(struct arena *arena, const char *allow_hosts, const struct url_parts *url);

#endif
