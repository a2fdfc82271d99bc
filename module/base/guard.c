#include "base/guard.h"

#include <arpa/inet.h>
#include <string.h>

struct range {
    unsigned char prefix[16];
    unsigned bits;
};

/* From IANA's registries of special-purpose addresses. */
static const struct range closed_ipv4[] = {
    { { 0 }, 8 },                 /* this host */
    { { 10 }, 8 },                /* private */
    { { 100, 64 }, 10 },          /* carrier-grade NAT */
    { { 127 }, 8 },               /* loopback */
    { { 168, 63, 129, 16 }, 32 }, /* Azure's host services, though not in the registry */
    { { 169, 254 }, 16 },         /* link-local */
    { { 172, 16 }, 12 },          /* private */
    { { 192, 0, 0 }, 24 },        /* protocol assignments */
    { { 192, 0, 2 }, 24 },        /* documentation */
    { { 192, 88, 99 }, 24 },      /* 6to4 relays */
    { { 192, 168 }, 16 },         /* private */
    { { 198, 18 }, 15 },          /* benchmarking */
    { { 198, 51, 100 }, 24 },     /* documentation */
    { { 203, 0, 113 }, 24 },      /* documentation */
    { { 224 }, 3 },               /* multicast, reserved and broadcast */
};

static const struct range global_ipv6 = { { 0x20 }, 3 };
static const struct range closed_ipv6[] = {
    { { 0x20, 0x01 }, 23 },             /* protocol assignments, Teredo among them */
    { { 0x20, 0x01, 0x0d, 0xb8 }, 32 }, /* documentation */
    { { 0x20, 0x02 }, 16 },             /* 6to4 */
    { { 0x3f, 0xff }, 20 },             /* documentation */
};

/* These end in the IPv4 address that they reach. */
static const struct range mapped_ipv4 = { { [10] = 0xff, 0xff }, 96 };
static const struct range nat64 = { { 0, 0x64, 0xff, 0x9b }, 96 };

enum {
    IPV4_OFFSET = 12
};

static bool in_range(const unsigned char *bytes, const struct range *range)
{
    unsigned whole = range->bits / 8;
    unsigned rest = range->bits % 8;

    return memcmp(bytes, range->prefix, whole) == 0 &&
           (rest == 0 || (bytes[whole] ^ range->prefix[whole]) >> (8 - rest) == 0);
}

static bool in_any(const unsigned char *bytes, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (in_range(bytes, &ranges[i]))
            return true;
    return false;
}

bool guard_is_public(const struct in6_addr *address)
{
    const unsigned char *bytes = address->s6_addr;

    if (in_range(bytes, &mapped_ipv4) || in_range(bytes, &nat64))
        return !in_any(bytes + IPV4_OFFSET, closed_ipv4, COUNT_OF(closed_ipv4));
    return in_range(bytes, &global_ipv6) && !in_any(bytes, closed_ipv6, COUNT_OF(closed_ipv6));
}

bool guard_address_of(const struct sockaddr *socket_address, struct in6_addr *address)
{
    const void *any = socket_address;

    memcpy(address, mapped_ipv4.prefix, sizeof *address);
    if (socket_address->sa_family == AF_INET)
        memcpy(address->s6_addr + IPV4_OFFSET, &((const struct sockaddr_in *)any)->sin_addr,
               sizeof(struct in_addr));
    else if (socket_address->sa_family == AF_INET6)
        *address = ((const struct sockaddr_in6 *)any)->sin6_addr;
    else
        return false;
    return true;
}

bool guard_parse_address(const char *text, struct in6_addr *address)
{
    memcpy(address, mapped_ipv4.prefix, sizeof *address);
    return inet_pton(AF_INET, text, address->s6_addr + IPV4_OFFSET) == 1 ||
           inet_pton(AF_INET6, text, address) == 1;
}

static bool is_address(const char *text, const struct in6_addr *address)
{
    struct in6_addr parsed;

    return guard_parse_address(text, &parsed) && memcmp(&parsed, address, sizeof parsed) == 0;
}

static bool entry_allows(struct arena *arena, const char *entry, const struct url_parts *url,
                         const struct in6_addr *address)
{
    const char *slashes = strstr(entry, "://");
    const char *authority = slashes ? slashes + 3 : entry;
    const char *bracket = strchr(authority, ']');
    bool has_port = strchr(bracket ? bracket : authority, ':') != NULL;
    struct url_parts named;

    if (is_address(entry, address))
        return true;
    if (!url_split(arena, arena_format(arena, "http://%s", authority), &named) ||
        strcmp(named.path, "/") != 0 || (has_port && named.port != url->port))
        return false;
    if (named.host[0] == '[')
        return is_address(arena_copy_n(arena, named.host + 1, strlen(named.host) - 2), address);
    return strcmp(named.host, url->host) == 0 || is_address(named.host, address);
}

bool guard_allows(struct arena *arena, const char *allow_hosts, const struct url_parts *url,
                  const struct in6_addr *address)
{
    static const char separators[] = ", \t";
    char *rest = NULL;

    if (!allow_hosts)
        return false;
    for (const char *entry = strtok_r(arena_copy(arena, allow_hosts), separators, &rest); entry;
         entry = strtok_r(NULL, separators, &rest))
        if (entry_allows(arena, entry, url, address))
            return true;
    return false;
}

const char *guard_objection(struct arena *arena, const char *allow_hosts,
                            const struct url_parts *url, const struct in6_addr *address,
                            bool has_secret)
{
    if (guard_allows(arena, allow_hosts, url, address))
        return NULL;
    if (!guard_is_public(address))
        return "is a private or reserved address, which Slipway does not call";
    if (has_secret && !url->secure)
        return "would be sent a secret unencrypted, so use its https address";
    return NULL;
}

const char *guard_remedy(struct arena *arena, const char *allow_hosts, const struct url_parts *url)
{
    /* The hosts that are allowed already are not a workspace's to know. */
    return arena_format(arena,
                        "To allow it, whoever runs Slipway adds the line `ALLOW_HOSTS = %s` to its "
                        "settings%s and restarts it.",
                        strstr(url->origin, "://") + 3,
                        allow_hosts ? " (or that host to the line that is there)" : "");
}
