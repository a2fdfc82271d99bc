#include "unit.h"

#include "text/claims.h"

static const char *brought(struct ctx *cx, const char *replaced, const char *draft)
{
    struct reading readings[2];
    const char *claim;

    assert_true(text_read(cx, replaced, FORMAT_HTML, &readings[0]));
    assert_true(text_read(cx, draft, FORMAT_HTML, &readings[1]));
    claim = claims_brought(cx->arena, &readings[0], &readings[1]);
    if (!*replaced)
        assert_int_equal(claims_present(cx->arena, &readings[1]), claim != NULL);
    return claim ? claim : "";
}

static void expect_claims(struct ctx *cx, const char *what, const char *const *texts)
{
    for (; *texts; texts++)
        assert_string_equal(brought(cx, "", arena_format(cx->arena, "Now %s, here.", *texts)),
                            arena_format(cx->arena, "%s (“%s”)", what, *texts));
}

static void finds_money_in_its_usual_forms(void **state)
{
    static const char *const texts[] = {
        "$49",       "49 €",       "EUR 49", "49.00 USD",     "£5m",   "49 dollars",
        "¥4,900",    "４９００円", "499 kr", "1 299,00 zł",   "US$ 5", "Rs. 500",
        "49,- Euro", "$10–20",     "5万円",  "TRY 40",        "₹٤٩",   "2 million euros",
        "$.99",      "500 руб",    "5000원", "fifty dollars", "50p",   "139.9p",
        "99c",       NULL,
    };

    expect_claims(*state, "a money amount", texts);
}

static void finds_percentages(void **state)
{
    static const char *const texts[] = { "20%",         "2,5 %",      "20 percent",
                                         "20 per cent", "20 Prozent", "２０％",
                                         "%20",         "10 to 20%",  "twenty-five percent",
                                         NULL };

    expect_claims(*state, "a percentage", texts);
}

static void finds_guarantees(void **state)
{
    static const char *const texts[] = { "Guaranteed", "warranty", "money-back",
                                         "risk free",  "garantía", "Preisgarantie",
                                         "gwarancja",  "保証",     NULL };

    expect_claims(*state, "a guarantee", texts);
}

static void takes_other_numbers_for_no_claim(void **state)
{
    static const char *const texts[] = {
        "Since 1999, and at Euro 2024.",
        "Call +44 20 7946 0958.",
        "Open 9:00-17:30, 7 days.",
        "Try 3 teas from 12 European farms.",
        "We won 3 awards.",
        "It may warrant a visit.",
        "See example.com/a%20b",
        "<td width=\"50%\">5 km</td>",
        "Mo-Fr 9-17 Uhr",
        "Fr. 9:00-12:00",
        "Prices are in dollars.",
        "Filmed in 720p and 1080p, until 5p.m. or 6pm.",
        "Keep it under 20C; order a50p or 12c4.",
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(brought(*state, "", texts[i]), "");
}

static void counts_only_what_the_replaced_text_lacks(void **state)
{
    static const char *const examples[][3] = {
        { "Only $49.", "Only $9.", "a money amount (“$9”)" },
        { "Only $49.", "Just $<b>49</b>, since 2019!", "" },
        { "In 2019 $49", "In 2020 $49", "" },
        { "49 €", "49&nbsp;€", "" },
        { "$49", "$49 or $49", "a money amount (“$49”)" },
        { "$5", "$5 million", "a money amount (“$5 million”)" },
        { "We guarantee it.", "It is guaranteed.", "" },
        { "We can’t guarantee it.", "We guarantee it.", "a guarantee (“guarantee”)" },
        { "It is not a guarantee.", "It is a guarantee.", "a guarantee (“guarantee”)" },
        { "We cannot guarantee it.", "It is not guaranteed.", "" },
        { "A 2-year warranty", "A 9-year warranty", "a guarantee (“9-year warranty”)" },
        { "<script>a</script>b", "c<script>a</script>", "" },
        { "<script>a</script>", "<script>b</script>", "a script (“<script>b”)" },
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(brought(*state, examples[i][0], examples[i][1]), examples[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(finds_money_in_its_usual_forms),
        UNIT_TEST(finds_percentages),
        UNIT_TEST(finds_guarantees),
        UNIT_TEST(takes_other_numbers_for_no_claim),
        UNIT_TEST(counts_only_what_the_replaced_text_lacks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
