#include "unit.h"

#include "base/guard.h"

#include <string.h>

static struct in6_addr address_of(const char *text)
{
    struct in6_addr address;

    assert_true(guard_parse_address(text, &address));
    return address;
}

static void closes_all_but_the_public_internet(void **state)
{
    static const char *const closed[] = {
        "0.0.0.0",
        "0.1.2.3",
        "10.255.255.255",
        "100.64.0.0",
        "100.127.255.255",
        "127.8.8.8",
        "168.63.129.16",
        "169.254.0.1",
        "172.16.0.0",
        "172.31.255.255",
        "192.0.0.9",
        "192.0.2.1",
        "192.168.1.1",
        "198.19.0.1",
        "203.0.113.1",
        "224.0.0.1",
        "240.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::10.0.0.1",
        "::ffff:127.0.0.1",
        "::ffff:0:a00:1",
        "64:ff9b::10.0.0.1",
        "64:ff9b:1::1",
        "2001::1",
        "2001:db8::1",
        "2002:a00:1::",
        "fc00::1",
        "fd12::1",
        "fe80::1",
        "fec0::1",
        "ff02::1",
    };
    static const char *const open[] = {
        "1.1.1.1",        "9.255.255.255",    "11.0.0.0",     "100.63.255.255", "100.128.0.0",
        "172.15.255.255", "172.32.0.0",       "192.0.78.9",   "198.20.0.0",     "223.255.255.255",
        "::ffff:1.1.1.1", "64:ff9b::1.1.1.1", "2001:4860::1", "2606:4700::1",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        struct in6_addr address = address_of(closed[i]);

        if (guard_is_public(&address))
            fail_msg("%s is open", closed[i]);
    }
    for (size_t i = 0; i < COUNT_OF(open); i++) {
        struct in6_addr address = address_of(open[i]);

        if (!guard_is_public(&address))
            fail_msg("%s is closed", open[i]);
    }
}

static void allows_only_what_an_entry_names(void **state)
{
    static const struct {
        const char *allow_hosts;
        const char *url;
        const char *resolved;
        bool allowed;
    } cases[] = {
        { NULL, "http://cms.test/", "10.0.0.5", false },
        { "other.test,  CMS.test", "http://cms.test:8080/", "10.0.0.5", true },
        { "cms.test", "http://sub.cms.test/", "10.0.0.5", false },
        { "cms.test", "http://10.0.0.5/", "10.0.0.5", false },
        { "cms.test:8080", "http://cms.test:8080/", "10.0.0.5", true },
        { "cms.test:8080", "http://cms.test/", "10.0.0.5", false },
        { "cms.test:80", "https://cms.test/", "10.0.0.5", false },
        { "cms.test:443", "https://cms.test/", "10.0.0.5", true },
        { "https://cms.test/", "https://cms.test/", "10.0.0.5", true },
        { "10.0.0.5", "http://cms.test/", "10.0.0.5", true },
        { "10.0.0.5", "http://cms.test/", "10.0.0.50", false },
        { "10.0.0.5:81", "http://cms.test:82/", "10.0.0.5", false },
        { "10.0.0.0/8", "http://10.0.0.0/", "10.0.0.0", false },
        { "fd00::5", "http://cms.test/", "fd00:0::5", true },
        { "[fd00::5]", "http://cms.test:81/", "fd00::5", true },
        { "[fd00::5]:81", "http://[fd00::5]:82/", "fd00::5", false },
        { "*", "http://cms.test/", "10.0.0.5", false },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct in6_addr address = address_of(cases[i].resolved);
        struct url_parts url;

        assert_true(url_split(cx->arena, cases[i].url, &url));
        if (guard_allows(cx->arena, cases[i].allow_hosts, &url, &address) != cases[i].allowed)
            fail_msg("case %zu: %s", i, cases[i].url);
    }
}

static void a_secret_goes_unencrypted_only_to_an_allowed_host(void **state)
{
    struct ctx *cx = *state;
    struct in6_addr address = address_of("1.1.1.1");
    struct url_parts plain;
    struct url_parts secure;

    assert_true(url_split(cx->arena, "http://cms.test/", &plain));
    assert_true(url_split(cx->arena, "https://cms.test/", &secure));
    assert_non_null(guard_objection(cx->arena, NULL, &plain, &address, true));
    assert_null(guard_objection(cx->arena, "cms.test", &plain, &address, true));
    assert_null(guard_objection(cx->arena, NULL, &plain, &address, false));
    assert_null(guard_objection(cx->arena, NULL, &secure, &address, true));
}

static void names_the_line_to_add_but_no_other_host(void **state)
{
    struct ctx *cx = *state;
    struct url_parts url;
    const char *remedy;

    assert_true(url_split(cx->arena, "https://CMS.test:8443/blog", &url));
    remedy = guard_remedy(cx->arena, "other.test", &url);
    assert_non_null(strstr(remedy, "`ALLOW_HOSTS = cms.test:8443`"));
    assert_null(strstr(remedy, "other.test"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(closes_all_but_the_public_internet),
        UNIT_TEST(allows_only_what_an_entry_names),
        UNIT_TEST(a_secret_goes_unencrypted_only_to_an_allowed_host),
        UNIT_TEST(names_the_line_to_add_but_no_other_host),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
