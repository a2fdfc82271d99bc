#include "unit.h"

#include "base/strings.h"
#include "samples.h"
#include "text/diff.h"

static const char *const pieces[] = {
    "tea", " ",  " ",   "cake", ". ",       "\n",     "é",   "è",
    "最",  "好", "<p>", "</p>", "👩\u200D🍳", "\u0301", "1.5", "'"
};

/* Checks what every diff promises, and says how many bytes it keeps. */
static size_t check_diff(struct arena *arena, const char *before, const char *after)
{
    struct diff diff = diff_words(arena, before, after);
    struct buffer old = { .arena = arena };
    struct buffer new = { .arena = arena };
    size_t kept = 0;

    for (size_t i = 0; i < diff.count; i++) {
        struct hunk hunk = diff.hunks[i];
        size_t length = strlen(hunk.text);

        assert_true(length > 0 && utf8_valid_length(hunk.text, length) == length);
        assert_true(i == 0 || diff.hunks[i - 1].op != hunk.op);
        assert_false(i > 0 && diff.hunks[i - 1].op == HUNK_ADD && hunk.op == HUNK_REMOVE);
        buffer_add(&old, hunk.text, hunk.op == HUNK_ADD ? 0 : length);
        buffer_add(&new, hunk.text, hunk.op == HUNK_REMOVE ? 0 : length);
        kept += hunk.op == HUNK_KEEP ? length : 0;
    }
    assert_true(string_equal(buffer_text(&old), before));
    assert_true(string_equal(buffer_text(&new), after));
    return kept;
}

static void reads_as_a_person_would_mark_it(void **state)
{
    static const char *const examples[][3] = {
        { "", "", "" },
        { "Come and see us.", "Come and see us, daily.", "Come and see us{, daily}." },
        { "The quick brown fox", "The slow red fox", "The [quick brown]{slow red} fox" },
        { "Only $49.99, don't wait", "Only $49.50, won't wait",
          "Only $[49.99, don't]{49.50, won't} wait" },
        { "Monday to Friday", "Sunday to Monday", "[Monday]{Sunday} to [Friday]{Monday}" },
        { "Hi. We sell tea.", "Hi. We bake. We sell tea.", "Hi. {We bake. }We sell tea." },
        { "<p>A</p><p>C</p>", "<p>A</p><p>B</p><p>C</p>", "<p>A</p>{<p>B</p>}<p>C</p>" },
        { "Visit our lovely shop in the old town", "Order every single blend in two minutes flat",
          "[Visit our lovely shop in the old town]{Order every single blend in two minutes flat}" },
        { "我们是最好的", "我们是很好的", "我们是[最]{很}好的" },
    };
    static const char *const marks[][2] = { { "", "" }, { "{", "}" }, { "[", "]" } };
    struct arena *arena = ((struct ctx *)*state)->arena;

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct diff diff = diff_words(arena, examples[i][0], examples[i][1]);
        struct buffer out = { .arena = arena };

        for (size_t j = 0; j < diff.count; j++)
            buffer_format(&out, "%s%s%s", marks[diff.hunks[j].op][0], diff.hunks[j].text,
                          marks[diff.hunks[j].op][1]);
        assert_string_equal(buffer_text(&out), examples[i][2]);
    }
}

static void hunks_rebuild_both_sides(void **state)
{
    struct arena *arena = ((struct ctx *)*state)->arena;
    uint64_t seed = 1;

    for (int round = 0; round < 2000; round++) {
        size_t kinds = 2 + random_below(&seed, COUNT_OF(pieces) - 1);
        size_t longest = round % 100 == 0 ? 5000 : 30;
        const char *before = random_text(arena, &seed, pieces, kinds, random_below(&seed, longest));

        check_diff(arena, before,
                   random_text(arena, &seed, pieces, kinds, random_below(&seed, longest)));
    }
}

static void stays_fine_on_a_megabyte_with_thousands_of_edits(void **state)
{
    struct arena *arena = ((struct ctx *)*state)->arena;
    struct buffer before = { .arena = arena };
    struct buffer after = { .arena = arena };
    uint64_t seed = 2;

    while (before.length < 1000000) {
        const char *shared = random_text(arena, &seed, pieces, COUNT_OF(pieces), 100);

        buffer_format(&before, "%s old ", shared);
        buffer_format(&after, "%s quite new ", shared);
    }
    assert_true(check_diff(arena, buffer_text(&before), buffer_text(&after)) > 970000);
}

static void stays_fine_when_every_line_is_the_same(void **state)
{
    struct arena *arena = ((struct ctx *)*state)->arena;

    assert_true(check_diff(arena, repeat(arena, "We sell good tea by post, all year.\n", 3000),
                           repeat(arena, "We sell fine tea by post, all year.\n", 3000)) > 90000);
}

static void rebuilds_two_wholly_different_megabytes(void **state)
{
    struct arena *arena = ((struct ctx *)*state)->arena;
    uint64_t seed = 3;
    const char *before = random_text(arena, &seed, pieces, COUNT_OF(pieces), 350000);

    check_diff(arena, before, random_text(arena, &seed, pieces, COUNT_OF(pieces), 350000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(reads_as_a_person_would_mark_it),
        UNIT_TEST(hunks_rebuild_both_sides),
        UNIT_TEST(stays_fine_on_a_megabyte_with_thousands_of_edits),
        UNIT_TEST(stays_fine_when_every_line_is_the_same),
        UNIT_TEST(rebuilds_two_wholly_different_megabytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
