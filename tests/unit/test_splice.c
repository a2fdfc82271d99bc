#include "unit.h"

#include "samples.h"
#include "text/splice.h"

/* The text with its span in square brackets. */
static const char *marked(struct arena *arena, const char *text, struct span span)
{
    return arena_format(arena, "%.*s[%.*s]%s", (int)span.start, text, (int)span_length(span),
                        text + span.start, text + span.end);
}

static const char *unmarked(struct arena *arena, const char *text, struct span *span)
{
    *span = (struct span){ strcspn(text, "["), strcspn(text, "]") - 1 };
    return arena_format(arena, "%.*s%.*s%s", (int)span->start, text, (int)span_length(*span),
                        text + span->start + 1, text + span->end + 2);
}

static void replaces_only_the_passage(void **state)
{
    static const char *const examples[][5] = {
        { "a b c", "b", "xy", "a [b] c", "a [xy] c" },
        { "a\r\nb\r\nc\r\n", "\nb\nc", "\nx\ny", "a[\r\nb\r\nc]\r\n", "a[\r\nx\r\ny]\r\n" },
        { "a\nb\n", "a\r\nb", "x\r\ny", "[a\nb]\n", "[x\ny]\n" },
        { "é caf\u00E9 é", "cafe\u0301", "x", "é [caf\u00E9] é", "é [x] é" },
        { "e\u0301\r\nVie\u0323\u0302t.", "Vi\u1EC7t", "x", "e\u0301\r\n[Vie\u0323\u0302t].",
          "e\u0301\r\n[x]." },
        { "\u1112\u1161\u11AB 글", "\uD55C", "x", "[\u1112\u1161\u11AB] 글", "[x] 글" },
        { "cafe\u0301 cafe", "cafe", "x", "cafe\u0301 [cafe]", "cafe\u0301 [x]" },
        { "see us today", "us today", "us", "see [us today]", "see [us]" },
        { "", "", "x", "[]", "[x]" },
        { "a b", " b", "", "a[ b]", "a[]" },
    };
    struct arena *arena = ((struct ctx *)*state)->arena;
    struct splice splice;

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *const *example = examples[i];

        assert_int_equal(splice_passage(arena, example[0], example[1], example[2], &splice),
                         SPLICE_DONE);
        assert_string_equal(marked(arena, example[0], splice.replaced), example[3]);
        assert_string_equal(marked(arena, splice.value, splice.inserted), example[4]);
    }
}

static void says_why_a_passage_cannot_be_replaced(void **state)
{
    static const struct {
        const char *page, *before, *draft;
        enum splice_result result;
    } examples[] = {
        { "a", "b", "c", SPLICE_MISSING },
        { "caf\u00E9 cafe\u0301", "caf\u00E9", "c", SPLICE_REPEATED },
        { "caf\u00E9 noir", "cafe\u0301", "cafe\u0301 noir", SPLICE_APPLIED },
        { "aaa", "aa", "c", SPLICE_REPEATED },
        { "Come and see us today.", "Come and see us", "Come and see us today", SPLICE_APPLIED },
        { "tea, more tea", "tea", "tea, more tea", SPLICE_APPLIED },
        { "tea now, or tea", "tea", "tea now", SPLICE_REPEATED },
        { "a\r\nb", "", "a\nb\n", SPLICE_APPLIED },
        { "a", "", "b", SPLICE_NOT_EMPTY },
        { "Tea &amp; <a target=\"_blank\" rel=\"noopener\">b</a><br />", "Tea",
          "Tea & <a target=\"_blank\">b</a><br/>", SPLICE_APPLIED },
        { "Tea <a href=\"a\">b</a>", "Tea", "Tea <a href=\"c\">b</a>", SPLICE_DONE },
        { "Tea & cake", "Tea &", "Tea &amp;", SPLICE_DONE },
    };
    struct splice splice;

    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_int_equal(splice_passage(((struct ctx *)*state)->arena, examples[i].page,
                                        examples[i].before, examples[i].draft, &splice),
                         examples[i].result);
}

static void expect_followed(struct arena *arena, const char *from, const char *to, bool intact)
{
    struct span span;
    struct span expected;
    const char *edited = unmarked(arena, to, &expected);
    const char *original = unmarked(arena, from, &span);
    bool left_alone = splice_follow(arena, original, edited, &span);

    assert_string_equal(marked(arena, edited, span), to);
    assert_int_equal(left_alone, intact);
}

static void follows_a_passage_through_edits_around_it(void **state)
{
    static const char *const examples[][2] = {
        { "a [b] c", "x y [b] z" },
        { "one[two]three", "1[two]3" },
        { "<a>x</a>[ours]<a>y</a>", "<a rel=\"noopener\">x</a>[ours]<a rel=\"noopener\">y</a>" },
        { "1<p>A</p>[<p>Ours</p>]2", "3<p>A</p><p>New</p>[<p>Ours</p>]4" },
        { "1 <p>A</p>[<p>Ours</p>] 2", "3 [<p>Ours</p>] 4" },
        { "tea, [tea], tea", "milk, [tea], water" },
        { "a b []c d", "x b []c y" },
        { "one []two", "1 []2" },
        { "1 <p>Z</p><p>A</p>[]<p>C</p> 2", "3 <p>Z</p>[]<p>C</p> 4" },
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++)
        expect_followed(((struct ctx *)*state)->arena, examples[i][0], examples[i][1], true);
}

static void covers_what_an_edited_passage_became(void **state)
{
    static const char *const examples[][2] = {
        { "<a>x</a> [<a href=\"b\">c</a>] d",
          "<a rel=\"noopener\">x</a> [<a href=\"b\" rel=\"noopener\">c</a>] d" },
        { "a [b & c<br/>] d", "a [b &amp; c<br />] d" },
        { "[tea] tea", "[coffee] tea" },
        { "a [é] c", "a [è] c" },
        { "a bb[]cc d", "a [x] d" },
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++)
        expect_followed(((struct ctx *)*state)->arena, examples[i][0], examples[i][1], false);
}

static void follows_a_passage_through_random_edits_of_its_neighbours(void **state)
{
    static const char *const pieces[] = { "<p>", "</p>", "tea", " ", "our", "é", ".", "\n" };
    struct arena *arena = ((struct ctx *)*state)->arena;
    uint64_t seed = 1;

    for (int round = 0; round < 3000; round++) {
        const char *sides[4];

        for (size_t i = 0; i < COUNT_OF(sides); i++)
            sides[i] = random_text(arena, &seed, pieces, COUNT_OF(pieces), random_below(&seed, 30));
        expect_followed(arena, arena_format(arena, "%s[<p>our own tea.</p>]%s", sides[0], sides[1]),
                        arena_format(arena, "%s[<p>our own tea.</p>]%s", sides[2], sides[3]), true);
    }
}

static void tells_whether_passages_overlap(void **state)
{
    static const struct {
        const char *a, *b, *page;
        bool overlap;
    } examples[] = {
        { "a b", "b c", "a b c", true },      { "a b", "b c", "a b, b c", false },
        { "a\nb", "b c", "a\r\nb c", true },  { "see us", "us today", NULL, true },
        { "a bus", "us today", NULL, false }, { "a b c", "b", NULL, true },
        { "One. ", ". Two", NULL, false },    { "", "a", "a", true },
        { "我们是", "是最好", NULL, true },
    };
    struct arena *arena = ((struct ctx *)*state)->arena;

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        assert_int_equal(passages_overlap(arena, examples[i].a, examples[i].b, examples[i].page),
                         examples[i].overlap);
        assert_int_equal(passages_overlap(arena, examples[i].b, examples[i].a, examples[i].page),
                         examples[i].overlap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(replaces_only_the_passage),
        UNIT_TEST(says_why_a_passage_cannot_be_replaced),
        UNIT_TEST(follows_a_passage_through_edits_around_it),
        UNIT_TEST(covers_what_an_edited_passage_became),
        UNIT_TEST(follows_a_passage_through_random_edits_of_its_neighbours),
        UNIT_TEST(tells_whether_passages_overlap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
