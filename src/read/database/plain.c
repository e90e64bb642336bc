#include "read/database/plain.h"

#include <string.h>

#include "base/time/time.h"
#include "read/moment.h"
#include "read/take.h"

/* The calendar repeats itself after these. */
enum { CYCLE_YEARS = 400, CYCLE_DAYS = 146097, CYCLES_TO_2000 = 5 };

void vv_plain_decimal_mark(GString *number) {
    char *mark = number->str + strspn(number->str, "+-" G_CSET_DIGITS);
    if (*mark == ',' && mark[1 + strspn(mark + 1, "eE+-" G_CSET_DIGITS)] == '\0') {
        *mark = '.';
    }
}

VvSlice vv_plain_fraction(VvSlice number) {
    VvSlice rest = number;
    vv_take_byte(&rest, '-');
    if (vv_take_digits(&rest).length == 0 || !vv_take_byte(&rest, '.') ||
        vv_take_digits(&rest).length == 0 || rest.length > 0) {
        return number;
    }
    while (number.text[number.length - 1] == '0') {
        number.length--;
    }
    number.length -= number.text[number.length - 1] == '.';
    return number;
}

/* "+01", "-03:30", or with seconds, as zones had before standard time. */
static bool take_offset(VvSlice *rest, int64_t *offset) {
    int sign = vv_take_byte(rest, '-') ? -1 : 1;
    bool has_more = sign < 0 || vv_take_byte(rest, '+');
    int part = 0;
    for (int64_t unit = G_TIME_SPAN_HOUR; has_more && vv_take_number(rest, 2, 2, &part);
         unit /= 60) {
        *offset += unit * sign * part;
        if (!vv_take_byte(rest, ':')) {
            return true;
        }
    }
    return false;
}

/* The first and the last instant, which stand for "always" and "never" in many tables, show in most
 * zones with the year 1 BC or 10000. So the reading is parsed in a year with the same calendar. */
static bool parse_instant(VvSlice rest, VvTime *time) {
    int year = 0;
    int64_t offset = 0;
    if (!vv_take_number(&rest, 4, 5, &year) || rest.length < strlen("-01-01 00:00:00")) {
        return false;
    }
    VvSlice reading = rest;
    vv_skip(&rest, strlen("-01-01 00:00:00"));
    vv_take_byte(&rest, '.');
    vv_take_digits(&rest);
    int length = (int)(rest.text - reading.text);
    if (!take_offset(&rest, &offset)) {
        return false;
    }
    year = vv_take_text(&rest, " BC") ? 1 - year : year;
    int cycles = year / CYCLE_YEARS - CYCLES_TO_2000;
    VvTimeText moved;
    g_snprintf(moved.text, sizeof moved.text, "%d%.*s", year - cycles * CYCLE_YEARS, length,
               reading.text);
    if (rest.length > 0 || !vv_time_parse(moved.text, strlen(moved.text), NULL, time)) {
        return false;
    }
    *time += VV_DAY * CYCLE_DAYS * cycles - offset;
    return vv_time_in_range(*time);
}

VvSlice vv_plain_instant(VvSlice instant, GString *buffer) {
    VvTime time = 0;
    if (!parse_instant(instant, &time)) {
        return instant;
    }
    g_string_append(g_string_assign(buffer, vv_time_text(time).text), "+00");
    return (VvSlice){buffer->str, buffer->len};
}
