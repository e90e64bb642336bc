#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/time/time.h"

static void spells_what_it_parses(void **state G_GNUC_UNUSED) {
    const char *cases[][2] = {{"6 hours", "6 hours"},      {"day", "1 day"},
                              {" 2Weeks ", "2 weeks"},     {"1 months", "1 month"},
                              {"0 seconds", "0 seconds"},  {"weekdays", "weekday"},
                              {"1000 years", "1000 years"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        VvSpan span = {0};
        assert_true(vv_span_parse(cases[i][0], &span));
        g_autofree char *text = vv_span_text(span);
        assert_string_equal(text, cases[i][1]);
    }
}

static void refuses_what_is_no_span(void **state G_GNUC_UNUSED) {
    const char *cases[] = {
        "",           "5",          "1.5 hours",          "-1 day",        "1 h",
        "2 weekdays", "1001 years", "9999999999 seconds", "1 day 2 hours", "\xff"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(vv_span_parse(cases[i], &(VvSpan){0}));
    }
}

static void counts_on_the_calendar_of_the_zone(void **state G_GNUC_UNUSED) {
    const struct {
        const char *from, *span;
        int times;
        const char *to;
    } cases[] = {
        {"2024-03-30 06:00", "1 day", 1, "2024-03-31 06:00"},
        {"2024-03-30 06:00", "24 hours", 1, "2024-03-31 07:00"},
        {"2024-01-01", "2 weeks", 2, "2024-01-29"},
        {"2024-01-30", "1 month", 1, "2024-02-29"},
        {"2024-01-30", "1 month", 2, "2024-03-30"},
        {"2024-02-29", "1 month", 1, "2024-03-31"},
        {"2024-09-30 18:00", "3 months", 1, "2024-12-31 18:00"},
        {"2023-02-28", "1 year", 1, "2024-02-29"},
        {"2024-04-30", "1 month", -1, "2024-03-30"},
        {"2024-01-04", "weekday", 1, "2024-01-05"},
        {"2024-01-05", "weekday", 1, "2024-01-08"},
        {"2024-01-06", "weekday", 1, "2024-01-08"},
        {"2024-01-07", "weekday", 6, "2024-01-15"},
    };
    g_autoptr(GTimeZone) zone = vv_zone_new("Europe/Oslo");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        VvSpan span = {0};
        VvTime from = 0;
        VvTime to = 0;
        assert_true(vv_span_parse(cases[i].span, &span) &&
                    vv_time_parse(cases[i].from, strlen(cases[i].from), zone, &from) &&
                    vv_time_parse(cases[i].to, strlen(cases[i].to), zone, &to));
        const VvTimeText found = vv_time_text(vv_time_after(from, span, cases[i].times, zone));
        const VvTimeText expected = vv_time_text(to);
        assert_string_equal(found.text, expected.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spells_what_it_parses),
        cmocka_unit_test(refuses_what_is_no_span),
        cmocka_unit_test(counts_on_the_calendar_of_the_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
