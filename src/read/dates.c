#include "read/dates.h"

#include "read/moment.h"
#include "read/take.h"

enum { MONTHS = 12, ISO_DATE_BYTES = 10, THURSDAY = 4 };

typedef enum { NO_DATE, SHORT_YEAR, YEAR_FIRST, NAMED_MONTH, EITHER_ORDER } Shape;

static const char *no_time(VarveType kind) {
    return kind == VARVE_DATE
               ? "is not a date (such as YYYY-MM-DD)"
               : "is not a time (such as YYYY-MM-DD HH:MM:SS, to the microsecond at most)";
}

/* What stands between the parts of a date with a month's name. */
static void skip_punctuation(VvSlice *rest) {
    while (vv_take_spaces(rest) || vv_take_byte(rest, '-') || vv_take_byte(rest, '/') ||
           vv_take_byte(rest, '.') || vv_take_byte(rest, ',')) {
    }
}

static bool take_day(VvSlice *rest, VvMoment *moment) {
    if (!vv_take_number(rest, 1, 2, &moment->day)) {
        return false;
    }
    (void)(vv_take_text(rest, "st") || vv_take_text(rest, "nd") || vv_take_text(rest, "rd") ||
           vv_take_text(rest, "th"));
    return true;
}

static Shape take_last_year(VvSlice *rest, Shape shape, VvMoment *moment) {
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

static Shape take_year_first(VvSlice *rest, VvMoment *moment) {
    vv_take_number(rest, 4, 4, &moment->year);
    VvSlice named = *rest;
    skip_punctuation(&named);
    if (vv_take_month_name(&named, moment)) {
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

static Shape take_month_name_first(VvSlice *rest, VvMoment *moment) {
    skip_punctuation(rest);
    if (!take_day(rest, moment)) {
        return NO_DATE;
    }
    size_t before = rest->length;
    skip_punctuation(rest);
    return rest->length < before ? take_last_year(rest, NAMED_MONTH, moment) : NO_DATE;
}

/* For EITHER_ORDER the first number is put in `day`. */
static Shape take_date(VvSlice *rest, VvMoment *moment, char *mark) {
    if (vv_take_weekday(rest, moment)) {
        skip_punctuation(rest);
    }
    if (vv_take_month_name(rest, moment)) {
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
    if (vv_take_month_name(&ahead, moment)) {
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
static bool take_ending(VvSlice rest, VvMoment *moment) {
    VvSlice spaces = rest;
    vv_take_spaces(&spaces);
    if (spaces.length == 0) {
        return true;
    }
    bool is_apart = vv_take_text(&rest, "T") || vv_take_byte(&rest, ',');
    is_apart = vv_take_spaces(&rest) || is_apart;
    vv_take_text(&rest, "at ");
    return is_apart && vv_take_clock(&rest, moment) && rest.length == 0;
}

static VvMoment swapped(VvMoment moment) {
    int day = moment.day;
    moment.day = moment.month;
    moment.month = day;
    return moment;
}

/* Whether the date exists, and falls on the weekday that is written. */
static bool find_midnight(VvMoment moment, VvTime *midnight) {
    return vv_time_from_date(moment.year, moment.month, moment.day, midnight) &&
           (moment.weekday == 0 || (*midnight / VV_DAY + THURSDAY - moment.weekday) % 7 == 0);
}

/* Nobody writes points with the month first, unless the date allows nothing else. */
static const char *choose_order(VvMoment *moment, VvConvention reading, VvClue *clue) {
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

static bool find_clock(const VvMoment *moment, int64_t *micros) {
    int64_t hour = moment->hour;
    if (moment->half_day != VV_24_HOURS) {
        if (hour < 1 || hour > 12) {
            return false;
        }
        hour = hour % 12 + (moment->half_day == VV_PM ? 12 : 0);
    }
    *micros =
        ((hour * 60 + moment->minute) * 60 + moment->second) * G_USEC_PER_SEC + moment->micros;
    return hour < 24 && moment->minute < 60 && moment->second < 60;
}

static const char *to_value(const VvMoment *moment, const VvConverter *converter, VvValue *value) {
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

const char *vv_read_time(VvSlice cell, const VvConverter *converter, const VvSpelling *spelling,
                         VvValue *value, VvClue *clue) {
    VvMoment moment = {0};
    VvSlice rest = cell;
    if (spelling->pattern == NULL && read_iso(cell, converter, value)) {
        clue->is_plain = true;
        return NULL;
    }
    if (spelling->pattern != NULL && vv_take_pattern(&rest, spelling->pattern, &moment) &&
        (rest.length == 0 ||
         (strstr(spelling->pattern, "%M") == NULL && take_ending(rest, &moment)))) {
        return moment.month > MONTHS ? VV_NOT_IN_FORMAT : to_value(&moment, converter, value);
    }
    moment = (VvMoment){0};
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
