#include "unit.h"

#include "base/strings.h"
#include "operations/input.h"

#include <string.h>

struct inner {
    const char *name;
};

struct sample {
    const char *exact;
    const char *document;
    const char *text;
    const char *url;
    const char *email;
    const char *slug;
    const char *number;
    int64_t count;
    int colour;
    int flag;
    const struct inner *inner;
    struct input_list items;
};

static const char *const colours[] = { "red", "green", NULL };
static const struct field inner_fields[] = { FIELD_TEXT(struct inner, name, 9, REQUIRED, ""),
                                             { 0 } };
static const struct field fields[] = {
    FIELD_EXACT(struct sample, exact, 3, OPTIONAL, ""),
    FIELD_DOCUMENT(struct sample, document, 4, OPTIONAL, ""),
    FIELD_TEXT(struct sample, text, 3, OPTIONAL, ""),
    FIELD_URL(struct sample, url, OPTIONAL, ""),
    FIELD_EMAIL(struct sample, email, OPTIONAL, ""),
    FIELD_SLUG(struct sample, slug, OPTIONAL, ""),
    FIELD_NUMBER(struct sample, number, OPTIONAL, ""),
    FIELD_INTEGER(struct sample, count, 1, 9, OPTIONAL, ""),
    FIELD_CHOICE(struct sample, colour, colours, OPTIONAL, ""),
    FIELD_BOOLEAN(struct sample, flag, OPTIONAL, ""),
    FIELD_OBJECT(struct sample, inner, struct inner, inner_fields, OPTIONAL, ""),
    FIELD_LIST(struct sample, items, ITEM_OBJECT(struct inner, inner_fields), 2, OPTIONAL, ""),
    { 0 },
};

/* The JSON is written with single quotes, to be legible here. */
static bool read_sample(struct ctx *cx, const char *quoted, bool all_strings, struct sample *sample)
{
    char *text = arena_copy(cx->arena, quoted);
    struct json *input = NULL;

    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    assert_true(json_parse(cx, text, strlen(text), &input));
    return input_read(cx, fields, input, all_strings, sample);
}

static void tidies_all_but_what_is_taken_as_sent(void **state)
{
    struct sample sample;

    assert_true(read_sample(*state,
                            "{'exact':' ä ','document':'\\ufeff a\\r\\n','text':' äöü\\n',"
                            "'email':' A@B.fi ','slug':' A-b','number':-1.50,'count':9.0,"
                            "'colour':' GREEN ','flag':false,'items':[{'name':'a'},{'name':'b'}]}",
                            false, &sample));
    assert_string_equal(sample.exact, " ä ");
    assert_string_equal(sample.document, " a\r\n");
    assert_string_equal(sample.text, "äöü");
    assert_string_equal(sample.email, "a@b.fi");
    assert_string_equal(sample.slug, "a-b");
    assert_string_equal(sample.number, "-1.50");
    assert_int_equal(sample.count, 9);
    assert_int_equal(sample.colour, 1);
    assert_int_equal(sample.flag, 0);
    assert_int_equal(sample.items.count, 2);
    assert_string_equal(((const struct inner *const *)sample.items.items)[1]->name, "b");
}

static void null_and_blank_are_absent_but_empty_documents_and_lists_are_not(void **state)
{
    struct sample sample;

    assert_true(read_sample(*state, "{'text':' ','url':'','count':null,'flag':null,'inner':null}",
                            false, &sample));
    for (const struct field *field = fields; field->name; field++)
        assert_false(input_has(field, &sample));
    assert_true(read_sample(*state, "{'document':'','items':[]}", false, &sample));
    assert_string_equal(sample.document, "");
    assert_non_null(sample.items.items);
}

static void a_query_spells_numbers_and_booleans_as_strings(void **state)
{
    static const char *const wrong[] = { "{'count':'1e0'}", "{'count':'0x1'}", "{'flag':'yes'}",
                                         "{'number':'1,5'}", "{'number':'01.5'}" };
    struct sample sample;

    assert_true(read_sample(*state, "{'count':' 7','flag':'TRUE','number':'2.5'}", true, &sample));
    assert_int_equal(sample.count, 7);
    assert_int_equal(sample.flag, 1);
    assert_string_equal(sample.number, "2.5");
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(read_sample(*state, wrong[i], true, &sample));
        assert_int_equal(error_take(*state).code, E_INVALID);
    }
}

static void names_the_field_that_is_wrong(void **state)
{
    static const struct {
        const char *input;
        const char *field;
        const char *complaint;
    } rows[] = {
        { "{'other':null}", "other", "not known" },
        { "{'exact':'abcd'}", "exact", "3 characters" },
        { "{'document':'äöü'}", "document", "larger than" },
        { "{'text':1}", "text", "a string" },
        { "{'text':'\\u0000'}", "text", "NUL" },
        { "{'url':'https://me:secret@example.com'}", "url", "http or https" },
        { "{'email':'a@b.fi\\r\\nBcc: c@d.fi'}", "email", "one email" },
        { "{'email':'a@'}", "email", "one email" },
        { "{'slug':'-a'}", "slug", "start with" },
        { "{'slug':'a/b'}", "slug", "only letters" },
        { "{'number':'1'}", "number", "a number" },
        { "{'number':1e999}", "number", "a number" },
        { "{'number':99999999999999999999}", "number", "too large" },
        { "{'count':0}", "count", "from 1 to 9" },
        { "{'count':-1}", "count", "from 1 to 9" },
        { "{'count':'1'}", "count", "whole number" },
        { "{'colour':'blue'}", "colour", "red, green" },
        { "{'flag':1}", "flag", "true or false" },
        { "{'inner':[]}", "inner", "an object" },
        { "{'inner':{}}", "inner.name", "required" },
        { "{'inner':{'name':' '}}", "inner.name", "blank" },
        { "{'items':{}}", "items", "a list" },
        { "{'items':[1,2,3]}", "items", "2 items" },
        { "{'items':[{'name':'a'},{'nam':'b'}]}", "items[1].nam", "takes name" },
    };
    struct sample sample;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bool was_read = read_sample(*state, rows[i].input, false, &sample);
        struct error error = error_take(*state);

        if (was_read || !string_equal(error.field, rows[i].field) ||
            !strstr(error.message, rows[i].complaint))
            fail_msg("%s: %s", rows[i].input, was_read ? "accepted" : error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(tidies_all_but_what_is_taken_as_sent),
        UNIT_TEST(null_and_blank_are_absent_but_empty_documents_and_lists_are_not),
        UNIT_TEST(a_query_spells_numbers_and_booleans_as_strings),
        UNIT_TEST(names_the_field_that_is_wrong),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
