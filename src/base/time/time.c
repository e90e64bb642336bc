#include "base/time/time.h"

#include <string.h>

#define SECOND INT64_C(1000000)
#define FIRST_TIME (-INT64_C(719162) * VV_DAY)
#define END_OF_TIME (INT64_C(2932897) * VV_DAY)

enum { JULIAN_DAY_OF_1970 = 719163 };

typedef struct {
    const char *next, *end;
} Cursor;

static int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

VvTime vv_time_now(void) {
    return g_get_real_time();
}

GTimeZone *vv_zone_new(const char *name) {
    if (name == NULL || g_ascii_strcasecmp(name, "UTC") == 0) {
        return g_time_zone_new_utc();
    }
    /* GLib would also take a path, the machine's own zone, and "UTC+2" with POSIX's
     * reversed sign. */
    bool is_offset = name[0] == '+' || name[0] == '-';
    bool is_posix_rule = strchr(name, '/') == NULL && strpbrk(name, "0123456789") != NULL;
    bool is_name = g_ascii_isupper(name[0]) && strchr(name, '.') == NULL && !is_posix_rule;
    return is_offset || is_name ? g_time_zone_new_identifier(name) : NULL;
}

static int64_t offset_at(GTimeZone *zone, VvTime time) {
    int interval =
        g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, floor_divide(time, SECOND));
    return g_time_zone_get_offset(zone, interval) * SECOND;
}

VvTime vv_time_from_local(VvTime reading, GTimeZone *zone) {
    if (zone == NULL) {
        return reading;
    }
    int64_t before = offset_at(zone, reading - VV_DAY);
    if (offset_at(zone, reading - before) == before) {
        return reading - before;
    }
    int64_t after = offset_at(zone, reading + VV_DAY);
    return reading - (offset_at(zone, reading - after) == after ? after : before);
}

bool vv_time_from_date(int year, int month, int day, VvTime *midnight) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1) {
        return false;
    }
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (day > days_before[month] - days_before[month - 1] + (is_leap && month == 2)) {
        return false;
    }
    int past = year - 1;
    int days = past * 365 + past / 4 - past / 100 + past / 400 + days_before[month - 1] +
               (is_leap && month > 2) + day;
    *midnight = (days - JULIAN_DAY_OF_1970) * VV_DAY;
    return true;
}

static bool at_digit(const Cursor *cursor) {
    return cursor->next < cursor->end && *cursor->next >= '0' && *cursor->next <= '9';
}

static bool take(Cursor *cursor, char character) {
    bool found = cursor->next < cursor->end && *cursor->next == character;
    cursor->next += found;
    return found;
}

static bool take_number(Cursor *cursor, int digits, int *number) {
    for (*number = 0; digits > 0; digits--) {
        if (!at_digit(cursor)) {
            return false;
        }
        *number = *number * 10 + (*cursor->next++ - '0');
    }
    return true;
}

static bool take_date(Cursor *cursor, VvTime *midnight) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (!take_number(cursor, 4, &year)) {
        return false;
    }
    bool has_dashes = take(cursor, '-');
    return take_number(cursor, 2, &month) && take(cursor, '-') == has_dashes &&
           take_number(cursor, 2, &day) && vv_time_from_date(year, month, day, midnight);
}

static bool take_fraction(Cursor *cursor, int64_t *micros) {
    if (!take(cursor, '.') && !take(cursor, ',')) {
        return true;
    }
    bool is_exact = at_digit(cursor);
    for (int64_t weight = SECOND / 10; at_digit(cursor); weight /= 10) {
        int digit = *cursor->next++ - '0';
        is_exact = is_exact && (weight > 0 || digit == 0);
        *micros += digit * weight;
    }
    return is_exact;
}

static bool take_clock(Cursor *cursor, int64_t *micros) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take_number(cursor, 2, &hour)) {
        return false;
    }
    bool has_colons = take(cursor, ':');
    if (!take_number(cursor, 2, &minute)) {
        return false;
    }
    bool has_seconds = has_colons ? take(cursor, ':') : at_digit(cursor);
    if (has_seconds && !(take_number(cursor, 2, &second) && take_fraction(cursor, micros))) {
        return false;
    }
    *micros += (hour * 3600 + minute * 60 + second) * SECOND;
    return hour < 24 && minute < 60 && second < 60;
}

static bool take_offset(Cursor *cursor, int64_t *offset) {
    take(cursor, ' ');
    if (take(cursor, 'Z') || take(cursor, 'z')) {
        return true;
    }
    bool is_west = take(cursor, '-');
    int hours = 0;
    int minutes = 0;
    if (!(is_west || take(cursor, '+')) || !take_number(cursor, 2, &hours)) {
        return false;
    }
    if ((take(cursor, ':') || at_digit(cursor)) && !take_number(cursor, 2, &minutes)) {
        return false;
    }
    *offset = (hours * 3600 + minutes * 60) * (is_west ? -SECOND : SECOND);
    return hours < 24 && minutes < 60;
}

bool vv_time_parse(const char *text, size_t length, GTimeZone *zone, VvTime *time) {
    Cursor cursor = {text, text + length};
    VvTime midnight = 0;
    int64_t clock = 0;
    int64_t offset = 0;
    if (!take_date(&cursor, &midnight)) {
        return false;
    }
    if (cursor.next < cursor.end) {
        bool has_separator = take(&cursor, 'T') || take(&cursor, ' ') || take(&cursor, 't');
        if (!has_separator || !take_clock(&cursor, &clock)) {
            return false;
        }
    }
    bool has_offset = cursor.next < cursor.end;
    if (has_offset && !(take_offset(&cursor, &offset) && cursor.next == cursor.end)) {
        return false;
    }
    VvTime result = vv_time_from_local(midnight + clock - offset, has_offset ? NULL : zone);
    if (!vv_time_in_range(result)) {
        return false;
    }
    *time = result;
    return true;
}

VvTime vv_time_midnight(VvTime time, GTimeZone *zone) {
    VvTime reading = time + (zone == NULL ? 0 : offset_at(zone, time));
    return vv_time_from_local(floor_divide(reading, VV_DAY) * VV_DAY, zone);
}

static void put_digits(char *text, int digits, int64_t number) {
    for (; digits > 0; digits--, number /= 10) {
        text[digits - 1] = (char)('0' + number % 10);
    }
}

bool vv_time_in_range(VvTime time) {
    return time >= FIRST_TIME && time < END_OF_TIME;
}

VvTimeText vv_time_full_text(VvTime time) {
    if (!vv_time_in_range(time)) {
        return time < 0 ? (VvTimeText){"-infinity"} : (VvTimeText){"infinity"};
    }
    /* Counts in years that start in March, so that the leap day comes last. */
    int64_t days = floor_divide(time, VV_DAY);
    int64_t clock = time - days * VV_DAY;
    int64_t quarter_days = 4 * (days + 719468) + 3;
    int64_t in_century = (quarter_days % 146097) | 3;
    int64_t fifths = in_century % 1461 / 4 * 5 + 2;
    int64_t month = fifths / 153 + 3;
    VvTimeText result = {"0000-00-00 00:00:00.000000"};
    put_digits(result.text, 4, quarter_days / 146097 * 100 + in_century / 1461 + (month > 12));
    put_digits(result.text + 5, 2, month > 12 ? month - 12 : month);
    put_digits(result.text + 8, 2, fifths % 153 / 5 + 1);
    put_digits(result.text + 11, 2, clock / SECOND / 3600);
    put_digits(result.text + 14, 2, clock / SECOND / 60 % 60);
    put_digits(result.text + 17, 2, clock / SECOND % 60);
    put_digits(result.text + 20, 6, clock % SECOND);
    return result;
}

VvTimeText vv_time_text(VvTime time) {
    VvTimeText result = vv_time_full_text(time);
    char *last = result.text + strlen(result.text) - 1;
    while (*last == '0') {
        *last-- = '\0';
    }
    if (*last == '.') {
        *last = '\0';
    }
    return result;
}
