/* Takes a written date and time apart into a moment, and then checks that it exists. */
#include "read/values/parsers.h"

enum { SHORTEST_NAME = 3, MICRO_DIGITS = 6, FIRST_SHORT_YEAR = 1969 };
enum { MONTHS = 12, ISO_DATE_BYTES = 10, THURSDAY = 4 };

typedef enum { WHOLE_DAY, AM, PM } HalfDay;

/* As written: nothing says yet that the date exists. */
typedef struct {
    int year, month, day;
    int weekday; /* 1 for Monday; 0 if it is not written */
    int hour, minute, second, micros;
    HalfDay half_day;
    bool has_offset;
    int offset_minutes;
} Moment;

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

/* English names, whole or from their first three letters on. */
static bool take_month_name(VvSlice *rest, Moment *moment) {
    static const char *const names[] = {"january",  "february", "march",  "april",     "may",
                                        "june",     "july",     "august", "september", "october",
                                        "november", "december", NULL};
    return take_name(rest, names, &moment->month);
}

static bool take_weekday(VvSlice *rest, Moment *moment) {
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday",    NULL};
    return take_name(rest, names, &moment->weekday);
}

/* False for digits that a microsecond cannot keep. */
static bool take_fraction(VvSlice *rest, Moment *moment) {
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

static bool take_half_day(VvSlice *rest, Moment *moment) {
    if (vv_take_text(rest, "am") || vv_take_text(rest, "a.m.")) {
        moment->half_day = AM;
    } else if (vv_take_text(rest, "pm") || vv_take_text(rest, "p.m.")) {
        moment->half_day = PM;
    }
    return moment->half_day != WHOLE_DAY;
}

/* Other abbreviations are left out: CST and IST each name several zones. */
static bool take_offset(VvSlice *rest, Moment *moment) {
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

static bool take_seconds(VvSlice *rest, Moment *moment) {
    return vv_take_number(rest, 2, 2, &moment->second) &&
           (!(vv_take_byte(rest, '.') || vv_take_byte(rest, ',')) || take_fraction(rest, moment));
}

/* What may follow a date: 9:05, 09:05:30.25 PM, 9 am, each perhaps with an offset. */
static bool take_clock(VvSlice *rest, Moment *moment) {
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

static bool take_short_year(VvSlice *rest, Moment *moment) {
    if (!vv_take_number(rest, 2, 2, &moment->year)) {
        return false;
    }
    moment->year += moment->year + 1900 >= FIRST_SHORT_YEAR ? 1900 : 2000;
    return true;
}

static bool take_directive(VvSlice *rest, char letter, size_t fewest_digits, Moment *moment) {
    switch (letter) {
    case 'Y':
        return vv_take_number(rest, 4, 4, &moment->year);
    case 'y':
        return take_short_year(rest, moment);
    case 'm':
        return vv_take_number(rest, fewest_digits, 2, &moment->month);
    case 'b':
        return take_month_name(rest, moment);
    case 'd':
        return vv_take_number(rest, fewest_digits, 2, &moment->day);
    case 'a':
        return take_weekday(rest, moment);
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

/* Takes what a VvSpelling's pattern describes. The cell may end where the pattern's
 * clock starts. */
static bool take_pattern(VvSlice *rest, const char *pattern, Moment *moment) {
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

typedef enum { NO_DATE, SHORT_YEAR, YEAR_FIRST, NAMED_MONTH, EITHER_ORDER } Shape;

static const char *no_time(VarveType kind) {
    return kind == VARVE_DATE ? "is not a date (such as YYYY-MM-DD)"
                              : "is not a time (such as YYYY-MM-DD HH:MM:SS)";
}

/* What stands between the parts of a date with a month's name. */
static void skip_punctuation(VvSlice *rest) {
    while (vv_take_spaces(rest) || vv_take_byte(rest, '-') || vv_take_byte(rest, '/') ||
           vv_take_byte(rest, '.') || vv_take_byte(rest, ',')) {
    }
}

static bool take_day(VvSlice *rest, Moment *moment) {
    if (!vv_take_number(rest, 1, 2, &moment->day)) {
        return false;
    }
    (void)(vv_take_text(rest, "st") || vv_take_text(rest, "nd") || vv_take_text(rest, "rd") ||
           vv_take_text(rest, "th"));
    return true;
}

static Shape take_last_year(VvSlice *rest, Shape shape, Moment *moment) {
    if (vv_take_number(rest, 4, 4, &moment->year)) {
        return shape;
    }
    return vv_take_digits(rest).length == 2 ? SHORT_YEAR : NO_DATE;
}

/* Takes a dash, slash or point, the last perhaps with a space as in 4. 3. 2024. */
static char take_mark(VvSlice *rest) {
    if (vv_take_byte(rest, '.')) {
        vv_take_space(rest);
        return '.';
    }
    if (vv_take_byte(rest, '/')) {
        return '/';
    }
    return vv_take_byte(rest, '-') ? '-' : '\0';
}

static Shape take_year_first(VvSlice *rest, Moment *moment) {
    vv_take_number(rest, 4, 4, &moment->year);
    VvSlice named = *rest;
    skip_punctuation(&named);
    if (take_month_name(&named, moment)) {
        *rest = named;
        skip_punctuation(rest);
        return take_day(rest, moment) ? NAMED_MONTH : NO_DATE;
    }
    char mark = take_mark(rest);
    size_t fewest = mark != 0 ? 1 : 2;
    return vv_take_number(rest, fewest, 2, &moment->month) && take_mark(rest) == mark &&
                   vv_take_number(rest, fewest, 2, &moment->day)
               ? YEAR_FIRST
               : NO_DATE;
}

static Shape take_month_name_first(VvSlice *rest, Moment *moment) {
    skip_punctuation(rest);
    if (!take_day(rest, moment)) {
        return NO_DATE;
    }
    size_t before = rest->length;
    skip_punctuation(rest);
    return rest->length < before ? take_last_year(rest, NAMED_MONTH, moment) : NO_DATE;
}

/* For EITHER_ORDER the first number is put in `day`. */
static Shape take_date(VvSlice *rest, Moment *moment, char *mark) {
    if (take_weekday(rest, moment)) {
        skip_punctuation(rest);
    }
    if (take_month_name(rest, moment)) {
        return take_month_name_first(rest, moment);
    }
    VvSlice ahead = *rest;
    if (vv_take_digits(&ahead).length >= 4) {
        return take_year_first(rest, moment);
    }
    if (!take_day(rest, moment)) {
        return NO_DATE;
    }
    ahead = *rest;
    skip_punctuation(&ahead);
    vv_take_text(&ahead, "of ");
    if (take_month_name(&ahead, moment)) {
        *rest = ahead;
        skip_punctuation(rest);
        return take_last_year(rest, NAMED_MONTH, moment);
    }
    *mark = take_mark(rest);
    return *mark != 0 && vv_take_number(rest, 1, 2, &moment->month) && take_mark(rest) == *mark
               ? take_last_year(rest, EITHER_ORDER, moment)
               : NO_DATE;
}

/* Whether nothing is left but perhaps a clock. */
static bool take_ending(VvSlice rest, Moment *moment) {
    VvSlice spaces = rest;
    vv_take_spaces(&spaces);
    if (spaces.length == 0) {
        return true;
    }
    bool is_apart = vv_take_text(&rest, "T") || vv_take_byte(&rest, ',');
    is_apart = vv_take_spaces(&rest) || is_apart;
    vv_take_text(&rest, "at ");
    return is_apart && take_clock(&rest, moment) && rest.length == 0;
}

static Moment swapped(Moment moment) {
    int day = moment.day;
    moment.day = moment.month;
    moment.month = day;
    return moment;
}

/* Whether the date exists, and falls on the weekday that is written. */
static bool find_midnight(Moment moment, VvTime *midnight) {
    return vv_time_from_date(moment.year, moment.month, moment.day, midnight) &&
           (moment.weekday == 0 || (*midnight / VV_DAY + THURSDAY - moment.weekday) % 7 == 0);
}

/* Nobody writes points with the month first, unless the date allows nothing else. */
static const char *choose_order(Moment *moment, VvConvention reading, VvClue *clue) {
    VvTime midnight = 0;
    bool takes_day = find_midnight(*moment, &midnight);
    bool takes_month = find_midnight(swapped(*moment), &midnight);
    if (moment->day == moment->month || (!takes_day && !takes_month)) {
        return NULL;
    }
    clue->is_ambiguous = takes_day && takes_month && clue->mark != '.';
    if (!clue->is_ambiguous) {
        clue->proves = takes_day ? VV_DAY_FIRST : VV_MONTH_FIRST;
    }
    reading = reading != VV_UNSETTLED ? reading : clue->proves;
    if (reading == VV_UNSETTLED) {
        return "is ambiguous: it may start with the day or the month";
    }
    if (!clue->is_ambiguous && reading != clue->proves) {
        return VV_NOT_IN_FORMAT;
    }
    *moment = reading == VV_DAY_FIRST ? *moment : swapped(*moment);
    return NULL;
}

static bool find_clock(const Moment *moment, int64_t *micros) {
    int64_t hour = moment->hour;
    if (moment->half_day != WHOLE_DAY) {
        if (hour < 1 || hour > 12) {
            return false;
        }
        hour = hour % 12 + (moment->half_day == PM ? 12 : 0);
    }
    *micros =
        ((hour * 60 + moment->minute) * 60 + moment->second) * G_USEC_PER_SEC + moment->micros;
    return hour < 24 && moment->minute < 60 && moment->second < 60;
}

static const char *to_value(const Moment *moment, const VvConverter *converter, VvValue *value) {
    VvTime midnight = 0;
    int64_t clock = 0;
    if (!find_midnight(*moment, &midnight) || !find_clock(moment, &clock)) {
        return no_time(converter->type.kind);
    }
    if (converter->type.kind == VARVE_DATE) {
        value->integer = midnight / VV_DAY;
        return clock == 0 ? NULL : "has a time of day, which a date would lose";
    }
    value->integer =
        vv_time_from_local(midnight + clock - moment->offset_minutes * G_TIME_SPAN_MINUTE,
                           moment->has_offset ? NULL : converter->zone);
    return vv_time_in_range(value->integer) ? NULL : no_time(VARVE_TIMESTAMP);
}

static bool read_iso(VvSlice cell, const VvConverter *converter, VvValue *value) {
    if (converter->type.kind == VARVE_TIMESTAMP) {
        return vv_time_parse(cell.text, cell.length, converter->zone, &value->integer);
    }
    VvTime midnight = 0;
    bool is_iso = cell.length == ISO_DATE_BYTES && cell.text[4] == '-' &&
                  vv_time_parse(cell.text, cell.length, NULL, &midnight);
    value->integer = midnight / VV_DAY;
    return is_iso;
}

/* Beside its pattern a column takes the spellings that cannot contradict it. */
static bool goes_with_pattern(Shape shape, VvSlice cell, const VvSpelling *spelling) {
    if (shape == EITHER_ORDER) {
        return spelling->reading != VV_UNSETTLED;
    }
    if (shape == YEAR_FIRST) {
        bool is_year_day_month =
            spelling->reading == VV_DAY_FIRST && g_ascii_tolower(spelling->pattern[1]) == 'y';
        return !is_year_day_month && vv_take_digits(&cell).length == 4;
    }
    return shape == NAMED_MONTH;
}

const char *vv_read_written_time(VvSlice cell, const VvConverter *converter,
                                 const VvSpelling *spelling, VvValue *value, VvClue *clue) {
    Moment moment = {0};
    VvSlice rest = cell;
    if (spelling->pattern == NULL && read_iso(cell, converter, value)) {
        clue->is_plain = true;
        return NULL;
    }
    if (spelling->pattern != NULL && take_pattern(&rest, spelling->pattern, &moment) &&
        (rest.length == 0 ||
         (strstr(spelling->pattern, "%M") == NULL && take_ending(rest, &moment)))) {
        return moment.month > MONTHS ? VV_NOT_IN_FORMAT : to_value(&moment, converter, value);
    }
    moment = (Moment){0};
    rest = cell;
    Shape shape = take_date(&rest, &moment, &clue->mark);
    shape = take_ending(rest, &moment) ? shape : NO_DATE;
    if (spelling->pattern != NULL && !goes_with_pattern(shape, cell, spelling)) {
        return VV_NOT_IN_FORMAT;
    }
    if (shape == NO_DATE) {
        return no_time(converter->type.kind);
    }
    if (shape == SHORT_YEAR) {
        return "has a two-digit year, which needs a `format` such as \"DD/MM/YY\"";
    }
    const char *problem =
        shape == EITHER_ORDER ? choose_order(&moment, spelling->reading, clue) : NULL;
    return problem != NULL ? problem : to_value(&moment, converter, value);
}
