#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "base/time/time.h"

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
    check(vv_time_in_name, "hr/20141029-1134010000.csv", "2014-10-29 10:34:01");
    check(vv_time_in_name, "20241202-1733119200.csv", "none");
    check(vv_time_in_name, "20241202-0000000001.csv", "2024-12-01 23:00:00");
}

/* Each case is what follows the date 2024-12-02, and the clock in UTC that it spells. */
static void check_endings(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("k_20241202%s.csv", cases[i][0]);
        g_autoptr(GTimeZone) zone = vv_zone_new("-01:00");
        VvTime time = 0;
        bool is_read = vv_time_in_name(name, zone, &time);
        g_autofree char *found =
            g_strdup_printf("%s %s", name, is_read ? vv_time_text(time).text : "none");
        g_autofree char *expected = cases[i][1] != NULL
                                        ? g_strdup_printf("%s 2024-12-02 %s", name, cases[i][1])
                                        : g_strdup_printf("%s none", name);
        assert_string_equal(found, expected);
    }
}

static void takes_the_whole_time_in_a_name(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"-060000123", "07:00:00.123"},
        {"060000123", "07:00:00.123"},
        {"_060000123456", "07:00:00.123456"},
        {"_201201123", "21:12:01.123"},
        {"_060000123456000", "07:00:00.123456"},
        {"T060000123Z", "06:00:00.123"},
        {"T06-00-00.123Z", "06:00:00.123"},
        {"T06-00-00-123Z", "06:00:00.123"},
        {"T06:00:00.5Z", "06:00:00.5"},
        {"_06-00-00123", "07:00:00.123"},
        {"_06.00.00", "07:00:00"},
        {"_060000,123", "07:00:00.123"},
        {" 0600", "07:00:00"},
        {"_06h30", "07:30:00"},
        {"_06h30m15s", "07:30:15"},
        {"_6-30-15", "07:30:15"},
        {" - 6:30", "07:30:00"},
        {"_T063015", "07:30:15"},
        {"T06", "07:00:00"},
        {"_06Z", "06:00:00"},
        {" at 6.30.15 PM", "19:30:15"},
        {"_6.30.15\u202FPM", "19:30:15"},
        {"_6.30 p.m.", "19:30:00"},
        {"_0630pm", "19:30:00"},
        {"_12-30-00_AM", "01:30:00"},
        {"_12PM", "13:00:00"},
        {"_060000_UTC", "06:00:00"},
        {"t060000z", "06:00:00"},
        {"T060000+02", "04:00:00"},
        {"_060000+0530", "00:30:00"},
        {"T06-00-00+05-30", "00:30:00"},
        {"_0600 +0200", "04:00:00"},
        {"_0600_UTC+02", "04:00:00"},
        {"_0600_GMT-0500", "11:00:00"},
        {"T060000.123-0500", "11:00:00.123"},
        {"_06:00:00-05:00", "11:00:00"},
    };
    check_endings(cases, G_N_ELEMENTS(cases));
}

static void leaves_part_numbers_in_a_name(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"_001", "01:00:00"},        {"_1", "01:00:00"},
        {"_45", "01:00:00"},         {"-00001", "01:00:00"},
        {"_00000001", "01:00:00"},   {"_part01", "01:00:00"},
        {"_12stores", "01:00:00"},   {"_amsterdam", "01:00:00"},
        {"_20241202", "01:00:00"},   {"_0600_01", "07:00:00"},
        {"_060000_001", "07:00:00"}, {"_060000-0001", "07:00:00"},
        {"T06_001", "07:00:00"},     {"T060000Z-0001", "06:00:00"},
    };
    check_endings(cases, G_N_ELEMENTS(cases));
}

static void refuses_a_name_whose_time_is_in_doubt(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"_06", NULL},
        {"_06h", NULL},
        {"06", NULL},
        {"T6", NULL},
        {"T2500", NULL},
        {"_240000", NULL},
        {"_060061", NULL},
        {"_06-00-61", NULL},
        {"_6.30", NULL},
        {"__0600", NULL},
        {"_06000012", NULL},
        {"_060000123456789", NULL},
        {"_060000.5", NULL},
        {"_060000_123", NULL},
        {"_0600.30", NULL},
        {"_1733119200", NULL},
        {"_202412020600", NULL},
        {"_PM", NULL},
        {"_1800AM", NULL},
        {"_060000-0500", NULL},
        {"T060000-05", NULL},
        {"T060000-0001", NULL},
        {"_0600_UTC+1", NULL},
        {"_0600_CET", NULL},
        {"_orders_06-00-00", NULL},
    };
    check_endings(cases, G_N_ELEMENTS(cases));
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
        cmocka_unit_test(takes_the_whole_time_in_a_name),
        cmocka_unit_test(leaves_part_numbers_in_a_name),
        cmocka_unit_test(refuses_a_name_whose_time_is_in_doubt),
        cmocka_unit_test(agrees_with_glib_on_the_calendar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
