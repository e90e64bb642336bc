#include "read/moment.h"

#include "read/take.h"

enum { SHORTEST_NAME = 3, MICRO_DIGITS = 6, FIRST_SHORT_YEAR = 1969 };

bool vv_take_number(VvSlice *rest, size_t fewest, size_t most, int *number) {
    size_t length = 0;
    int value = 0;
    for (; length < MIN(most, rest->length) && g_ascii_isdigit(rest->text[length]); length++) {
        value = value * 10 + (rest->text[length] - '0');
    }
    if (length < fewest) {
        return false;
    }
    vv_skip(rest, length);
    *number = value;
    return true;
}

static bool take_name(VvSlice *rest, const char *const *names, int *number) {
    size_t length = 0;
    while (length < rest->length && g_ascii_isalpha(rest->text[length])) {
        length++;
    }
    for (int i = 0; length >= SHORTEST_NAME && names[i] != NULL; i++) {
        if (g_ascii_strncasecmp(names[i], rest->text, length) == 0) {
            vv_skip(rest, length);
            *number = i + 1;
            return true;
        }
    }
    return false;
}

bool vv_take_month_name(VvSlice *rest, VvMoment *moment) {
    static const char *const names[] = {"january",  "february", "march",  "april",     "may",
                                        "june",     "july",     "august", "september", "october",
                                        "november", "december", NULL};
    return take_name(rest, names, &moment->month);
}

bool vv_take_weekday(VvSlice *rest, VvMoment *moment) {
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday",    NULL};
    return take_name(rest, names, &moment->weekday);
}

/* False for digits that a microsecond cannot keep. */
static bool take_fraction(VvSlice *rest, VvMoment *moment) {
    VvSlice digits = vv_take_digits(rest);
    moment->micros = 0;
    for (size_t i = 0; i < MICRO_DIGITS; i++) {
        moment->micros = moment->micros * 10 + (i < digits.length ? digits.text[i] - '0' : 0);
    }
    for (size_t i = MICRO_DIGITS; i < digits.length; i++) {
        if (digits.text[i] != '0') {
            return false;
        }
    }
    return digits.length > 0;
}

static bool take_half_day(VvSlice *rest, VvMoment *moment) {
    if (vv_take_text(rest, "am") || vv_take_text(rest, "a.m.")) {
        moment->half_day = VV_AM;
    } else if (vv_take_text(rest, "pm") || vv_take_text(rest, "p.m.")) {
        moment->half_day = VV_PM;
    }
    return moment->half_day != VV_24_HOURS;
}

/* Other abbreviations are left out: CST and IST each name several zones. */
static bool take_offset(VvSlice *rest, VvMoment *moment) {
    bool is_named =
        vv_take_text(rest, "UTC") || vv_take_text(rest, "GMT") || vv_take_text(rest, "Z");
    bool is_west = vv_take_byte(rest, '-') || vv_take_text(rest, "−");
    moment->has_offset = true;
    if (!is_west && !vv_take_byte(rest, '+')) {
        return is_named;
    }
    int hours = 0;
    int minutes = 0;
    if (!vv_take_number(rest, 1, 2, &hours)) {
        return false;
    }
    bool has_colon = vv_take_byte(rest, ':');
    bool has_minutes = vv_take_number(rest, 2, 2, &minutes);
    moment->offset_minutes = (hours * 60 + minutes) * (is_west ? -1 : 1);
    return (has_minutes || !has_colon) && hours < 24 && minutes < 60;
}

static bool take_seconds(VvSlice *rest, VvMoment *moment) {
    return vv_take_number(rest, 2, 2, &moment->second) &&
           (!(vv_take_byte(rest, '.') || vv_take_byte(rest, ',')) || take_fraction(rest, moment));
}

bool vv_take_clock(VvSlice *rest, VvMoment *moment) {
    if (!vv_take_number(rest, 1, 2, &moment->hour)) {
        return false;
    }
    bool has_minutes = vv_take_byte(rest, ':');
    if (has_minutes && (!vv_take_number(rest, 2, 2, &moment->minute) ||
                        (vv_take_byte(rest, ':') && !take_seconds(rest, moment)))) {
        return false;
    }
    vv_take_spaces(rest);
    if (!take_half_day(rest, moment) && !has_minutes) {
        return false;
    }
    vv_take_spaces(rest);
    return rest->length == 0 || take_offset(rest, moment);
}

static bool take_short_year(VvSlice *rest, VvMoment *moment) {
    if (!vv_take_number(rest, 2, 2, &moment->year)) {
        return false;
    }
    moment->year += moment->year + 1900 >= FIRST_SHORT_YEAR ? 1900 : 2000;
    return true;
}

static bool take_directive(VvSlice *rest, char letter, size_t fewest_digits, VvMoment *moment) {
    switch (letter) {
    case 'Y':
        return vv_take_number(rest, 4, 4, &moment->year);
    case 'y':
        return take_short_year(rest, moment);
    case 'm':
        return vv_take_number(rest, fewest_digits, 2, &moment->month);
    case 'b':
        return vv_take_month_name(rest, moment);
    case 'd':
        return vv_take_number(rest, fewest_digits, 2, &moment->day);
    case 'a':
        return vv_take_weekday(rest, moment);
    case 'H':
    case 'I':
        return vv_take_number(rest, fewest_digits, 2, &moment->hour);
    case 'M':
        return vv_take_number(rest, 2, 2, &moment->minute);
    case 'S':
        return vv_take_number(rest, 2, 2, &moment->second);
    case 'f':
        return take_fraction(rest, moment);
    case 'p':
        return take_half_day(rest, moment);
    default:
        return take_offset(rest, moment);
    }
}

static bool is_numeric_directive(const char *at) {
    return at[0] == '%' && strchr("YymdHIMS", at[1]) != NULL;
}

bool vv_take_pattern(VvSlice *rest, const char *pattern, VvMoment *moment) {
    for (const char *at = pattern; *at != '\0'; at++) {
        if (rest->length == 0 && at[0] != '%' && at[1] == '%' && strchr("HI", at[2]) != NULL) {
            return true;
        }
        if (*at == '%') {
            /* Where numbers touch, only their widths tell them apart. */
            bool touches =
                is_numeric_directive(at + 2) || (at - pattern >= 2 && is_numeric_directive(at - 2));
            if (!take_directive(rest, *++at, touches ? 2 : 1, moment)) {
                return false;
            }
        } else if (!(*at == ' ' ? vv_take_spaces(rest) : vv_take_byte(rest, *at))) {
            return false;
        }
    }
    return true;
}
