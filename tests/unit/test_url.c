#include "unit.h"

#include "base/url.h"

static void takes_only_web_addresses_without_credentials(void **state)
{
    static const char *const good[] = {
        "https://example.com",     "HTTP://Example.com:8080/a?b#c", "http://[::1]/",
        "https://example.com/é",   "https://münchen.example/",      "https://example.com/@us",
        "https://example.com?a@b",
    };
    static const char *const bad[] = {
        "",
        "example.com/a",
        "/a",
        "ftp://example.com/",
        "file:///etc/hosts",
        "javascript:alert(1)",
        "https://",
        "https:///example.com",
        "https:/example.com",
        "https://user:word@example.com/",
        "https://example.com\\@example.org/",
        "https://exa mple.com/",
        "https://example.com/a\r\nb",
        "https://example.com:0/",
        "https://example.com:70000/",
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(good); i++)
        if (!url_is_valid(cx->arena, good[i]))
            fail_msg("refused %s", good[i]);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        if (url_is_valid(cx->arena, bad[i]))
            fail_msg("took %s", bad[i]);
}

static void gives_all_spellings_one_address(void **state)
{
    static const char *const cases[][2] = {
        { "https://example.com", "example.com" },
        { "http://WWW.Example.com.:80/index.html#top", "example.com" },
        { "https://example.com:443//Legal/./old/../Terms/", "example.com/legal/terms" },
        { "https://example.com/x/%2e%2E/%6Cegal%2Fterms", "example.com/legal/terms" },
        { "https://example.com/%2e%2e/%2e%2e/legal\\terms", "example.com/legal/terms" },
        { "https://example.com:8443/a/index.php", "example.com:8443/a" },
        { "https://example.com/index.php/a", "example.com/index.php/a" },
        { "https://example.com/a?utm_source=x&FBCLID=1", "example.com/a" },
        { "https://example.com/?p=7&&gclid=1&lang=de", "example.com?lang=de&p=7" },
        { "https://example.com/CAFÉ", "example.com/café" },
        { "https://example.com/cafe%CC%81", "example.com/café" },
        { "https://example.com/a%00%ff%zz%", "example.com/a%00%ff%zz%" },
        { "https://MÜNCHEN.example/", "xn--mnchen-3ya.example" },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(url_address(cx->arena, cases[i][0]), cases[i][1]);
}

static void a_site_ends_on_a_path_boundary(void **state)
{
    (void)state;
    assert_true(url_address_within("example.com/blog", "example.com/blog"));
    assert_true(url_address_within("example.com/blog/a", "example.com/blog"));
    assert_true(url_address_within("example.com?p=7", "example.com"));
    assert_false(url_address_within("example.com/blogs", "example.com/blog"));
    assert_false(url_address_within("example.com.example.org", "example.com"));
    assert_false(url_address_within("example.com:8080", "example.com"));
    assert_false(url_address_within("example.com", "example.com/blog"));
}

static void keeps_a_path_as_it_was_spelt(void **state)
{
    struct ctx *cx = *state;

    assert_string_equal(url_path(cx->arena, "https://example.com/Café/?a=1#b"), "/Café/?a=1");
    assert_string_equal(url_path(cx->arena, "https://example.com"), "/");
    assert_string_equal(url_path(cx->arena, "https://example.com?p=7"), "/?p=7");
}

static void splits_a_url_into_sendable_parts(void **state)
{
    struct ctx *cx = *state;
    struct url_parts parts;

    assert_true(url_split(cx->arena, "HTTPS://Example.com:443/é?q=%C3%A9&p=1&p=2#x", &parts));
    assert_string_equal(parts.origin, "https://example.com");
    assert_int_equal(parts.port, 443);
    assert_string_equal(parts.path, "/%C3%A9");
    assert_string_equal(url_parameter(cx->arena, parts.query, "q"), "é");
    assert_string_equal(url_parameter(cx->arena, parts.query, "p"), "2");
    assert_null(url_parameter(cx->arena, parts.query, "x"));
    assert_string_equal(url_encode(cx->arena, "a b/é&~"), "a%20b%2F%C3%A9%26~");
}

static void resolves_references_to_web_addresses_only(void **state)
{
    struct ctx *cx = *state;
    const char *base = "https://example.com/a/b?c";

    assert_string_equal(url_resolve(cx->arena, base, "../d"), "https://example.com/d");
    assert_string_equal(url_resolve(cx->arena, base, "//example.org/"), "https://example.org/");
    assert_null(url_resolve(cx->arena, base, "file:///etc/hosts"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(takes_only_web_addresses_without_credentials),
        UNIT_TEST(gives_all_spellings_one_address),
        UNIT_TEST(a_site_ends_on_a_path_boundary),
        UNIT_TEST(keeps_a_path_as_it_was_spelt),
        UNIT_TEST(splits_a_url_into_sendable_parts),
        UNIT_TEST(resolves_references_to_web_addresses_only),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
