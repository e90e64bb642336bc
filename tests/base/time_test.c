#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "base/time.h"

static void check(bool (*read)(const char *, GTimeZone *, VvTime *), const char *text,
                  const char *expected) {
    g_autoptr(GTimeZone) zone = vv_zone_new("Europe/Amsterdam");
    VvTime time = 0;
    VvTimeText found = read(text, zone, &time) ? vv_time_text(time) : (VvTimeText){"none"};
    assert_string_equal(found.text, expected);
}

static bool parse(const char *text, GTimeZone *zone, VvTime *time) {
    return vv_time_parse(text, strlen(text), zone, time);
}

static void parses_iso_times(void **state G_GNUC_UNUSED) {
    check(parse, "2024-01-02", "2024-01-01 23:00:00");
    check(parse, "1969-12-31T09:00:00.250-05:30", "1969-12-31 14:30:00.25");
    check(parse, "2024-03-31 02:30", "2024-03-31 01:30:00"); /* skipped */
    check(parse, "2024-10-27 02:30", "2024-10-27 00:30:00"); /* shown twice */
    check(parse, "2023-02-29", "none");
    check(parse, "2024-01-02 09:00:00.0000001", "none");
}

static void finds_times_in_names(void **state G_GNUC_UNUSED) {
    check(vv_time_in_name, "2020-01-01/a_20240102.csv", "2024-01-01 23:00:00");
    check(vv_time_in_name, "a-2024-01-02T090001Z.csv", "2024-01-02 09:00:01");
    check(vv_time_in_name, "20240102_0900.csv", "2024-01-02 08:00:00");
    check(vv_time_in_name, "2024-01-02_2024-01-03.csv", "none");
    check(vv_time_in_name, "customers.csv", "none");
}

static void agrees_with_glib_on_the_calendar(void **state G_GNUC_UNUSED) {
    for (int64_t day = -719162; day < 2932897; day += 97) {
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(day * 86400);
        g_autofree char *text =
            g_strdup_printf("%04d-%02d-%02d 00:00:00", g_date_time_get_year(date),
                            g_date_time_get_month(date), g_date_time_get_day_of_month(date));
        VvTimeText own = vv_time_text(day * VV_DAY);
        VvTime time = 0;
        assert_string_equal(own.text, text);
        assert_true(parse(text, NULL, &time) && time == day * VV_DAY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_iso_times),
        cmocka_unit_test(finds_times_in_names),
        cmocka_unit_test(agrees_with_glib_on_the_calendar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
