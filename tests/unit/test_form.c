#include "unit.h"

#include "doors/form.h"

static void decodes_a_query(void **state)
{
    static const char *const rows[][2] = {
        { "", "{}" },
        { "&&a=1&", "{\"a\":\"1\"}" },
        { "a&b=", "{\"a\":\"\",\"b\":\"\"}" },
        { "a=b=c", "{\"a\":\"b=c\"}" },
        { "a+b=c+%2B%26", "{\"a b\":\"c +&\"}" },
        { "a=%c3%A4ö", "{\"a\":\"äö\"}" },
        { "a=%2541", "{\"a\":\"%41\"}" },
        { "a=100%&b=%4&c=%zz", "{\"a\":\"100%\",\"b\":\"%4\",\"c\":\"%zz\"}" },
        { "a=1&a=1", "{\"a\":\"1\"}" },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct json *object = json_new_object(cx->arena);

        assert_true(form_read(cx, rows[i][0], object));
        assert_string_equal(json_source(cx->arena, object), rows[i][1]);
    }
}

static void refuses_nuls_bad_utf8_and_contradictions(void **state)
{
    static const char *const queries[] = { "a=%00", "%00=a", "a=%C3", "%ff", "a=\xE4", "a=1&a=2" };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        assert_false(form_read(cx, queries[i], json_new_object(cx->arena)));
        assert_int_equal(error_take(cx).code, E_INVALID);
    }
}

static void a_placeholder_stands_for_one_whole_segment(void **state)
{
    static const struct {
        const char *pattern;
        const char *path;
        const char *values; /* NULL when it does not match */
    } rows[] = {
        { "/a", "/a", "{}" },
        { "/a", "/a/", "{}" },
        { "/a", "/ab" },
        { "/a", "/A" },
        { "/a", "" },
        { "/a/{id}", "/a/" },
        { "/a/{id}", "/a/x/b" },
        { "/a/{id}/b", "/a//b" },
        { "/a/{id}/b", "/a/x" },
        { "/a/{id}", "/a/x+y%2Fz/", "{\"id\":\"x+y/z\"}" },
        { "/{first}/b/{second}", "/1/b/22", "{\"first\":\"1\",\"second\":\"22\"}" },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct json *object = json_new_object(cx->arena);

        assert_int_equal(path_matches(rows[i].pattern, rows[i].path), rows[i].values != NULL);
        if (!rows[i].values)
            continue;
        assert_true(path_read(cx, rows[i].pattern, rows[i].path, object));
        assert_string_equal(json_source(cx->arena, object), rows[i].values);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(decodes_a_query),
        UNIT_TEST(refuses_nuls_bad_utf8_and_contradictions),
        UNIT_TEST(a_placeholder_stands_for_one_whole_segment),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
