#include "unit.h"

#include "base/calendar.h"
#include "base/clock.h"
#include "base/strings.h"

/* 2027-03-28T01:00:00Z, when Europe's clocks go forward. */
#define SPRING INT64_C(1806195600)

static void writes_rfc3339(void **state)
{
    static const struct {
        int64_t when;
        const char *text;
    } rows[] = {
        { 0, "1970-01-01T00:00:00Z" },
        { SPRING, "2027-03-28T01:00:00Z" },
        { 1835481599, "2028-02-29T23:59:59Z" },
        { INT64_C(1) << 31, "2038-01-19T03:14:08Z" },
    };
    char text[RFC3339_LENGTH + 1] = "";

    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        calendar_rfc3339(rows[i].when, text);
        assert_string_equal(text, rows[i].text);
    }
}

static void finds_only_real_zones_in_any_letter_case(void **state)
{
    static const char *const rows[][2] = {
        { "utc", "UTC" },
        { "europe/HELSINKI", "Europe/Helsinki" },
        { "America/Argentina/buenos_aires", "America/Argentina/Buenos_Aires" },
        { "" },
        { "Europe" },
        { "Europe/Helsinki/" },
        { "Europe/../UTC" },
        { "/UTC" },
        { "Mars/Olympus" },
        { "zone.tab" },
        { "LocalTime" },
        { "right/UTC" },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!string_equal(calendar_find_zone(cx->arena, rows[i][0]), rows[i][1]))
            fail_msg("%s", rows[i][0]);
}

static void formats_in_each_zone_in_turn(void **state)
{
    static const struct {
        const char *zone;
        int64_t when;
        enum date_style style;
        const char *text;
    } rows[] = {
        { "Europe/Helsinki", SPRING - 1, DATE_WITH_TIME, "Sun 28 Mar 02:59 EET" },
        { "Europe/Helsinki", SPRING, DATE_WITH_TIME, "Sun 28 Mar 04:00 EEST" },
        { "America/New_York", SPRING, DATE_WITH_TIME, "Sat 27 Mar 21:00 EDT" },
        { "Asia/Kathmandu", SPRING, DATE_WITH_TIME, "Sun 28 Mar 06:45 +0545" },
        { "UTC", SPRING + 6 * DAY, DATE_SHORT, "Apr 3" },
        { "America/New_York", SPRING + 6 * DAY, DATE_LONG, "2 April 2027" },
    };
    struct ctx *cx = *state;

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(calendar_format(cx->arena, rows[i].zone, rows[i].when, rows[i].style),
                            rows[i].text);
}

static void the_day_of_a_clock_change_has_23_hours(void **state)
{
    const char *zone = "Europe/Helsinki";
    int64_t midnight = SPRING - 3 * HOUR;
    int64_t day = calendar_day(zone, midnight);

    (void)state;
    assert_int_equal(calendar_day(zone, midnight - 1), day - 1);
    assert_int_equal(calendar_day(zone, midnight + 23 * HOUR - 1), day);
    assert_int_equal(calendar_day(zone, midnight + 23 * HOUR), day + 1);
}

static void the_next_monday_morning_follows_the_zones_clocks(void **state)
{
    const char *zone = "Europe/Helsinki";
    int64_t monday = SPRING + 29 * HOUR;

    (void)state;
    assert_int_equal(calendar_next(zone, monday - 7 * DAY + HOUR, 1, 9), monday);
    assert_int_equal(calendar_next(zone, monday - 1, 1, 9), monday);
    assert_int_equal(calendar_next(zone, monday, 1, 9), monday + 7 * DAY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(writes_rfc3339),
        UNIT_TEST(finds_only_real_zones_in_any_letter_case),
        UNIT_TEST(formats_in_each_zone_in_turn),
        UNIT_TEST(the_day_of_a_clock_change_has_23_hours),
        UNIT_TEST(the_next_monday_morning_follows_the_zones_clocks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
