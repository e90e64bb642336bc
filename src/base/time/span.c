/* Spans such as "6 hours": how they are spelled, and where they lead. */
#include "base/time/time.h"

static const struct {
    const char *name;
    VvTime length; /* where it varies, about */
} UNITS[] = {
    [VV_SECONDS] = {"second", G_TIME_SPAN_SECOND},
    [VV_MINUTES] = {"minute", G_TIME_SPAN_MINUTE},
    [VV_HOURS] = {"hour", G_TIME_SPAN_HOUR},
    [VV_DAYS] = {"day", VV_DAY},
    [VV_WEEKS] = {"week", 7 * VV_DAY},
    [VV_MONTHS] = {"month", 30 * VV_DAY},
    [VV_YEARS] = {"year", 365 * VV_DAY},
    [VV_WEEKDAY] = {"weekday", VV_DAY},
};

enum { MOST_YEARS = 1000, MONTHS_IN_YEAR = 12, DAYS_IN_WEEK = 7 };

bool vv_span_parse(const char *text, VvSpan *span) {
    g_autoptr(GRegex) form =
        g_regex_new("^\\s*(\\d{0,9})\\s*([a-z]+?)s?\\s*$", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match)) {
        return false;
    }
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_autofree char *word = g_match_info_fetch(match, 2);
    const int count = digits[0] != '\0' ? (int)g_ascii_strtoll(digits, NULL, 10) : 1;
    for (VvSpanUnit unit = VV_SECONDS; unit <= VV_WEEKDAY; unit++) {
        if (g_ascii_strcasecmp(word, UNITS[unit].name) == 0) {
            *span = (VvSpan){unit, count};
            return unit == VV_WEEKDAY
                       ? count == 1
                       : count <= MOST_YEARS * UNITS[VV_YEARS].length / UNITS[unit].length;
        }
    }
    return false;
}

char *vv_span_text(VvSpan span) {
    if (span.unit == VV_NO_SPAN || span.unit == VV_WEEKDAY) {
        return g_strdup(UNITS[span.unit].name);
    }
    return g_strdup_printf("%d %s%s", span.count, UNITS[span.unit].name,
                           span.count == 1 ? "" : "s");
}

VvTime vv_span_length(VvSpan span) {
    return span.count * UNITS[span.unit].length;
}

/* The month's end after 30 April is 31 May. Going back, as for a lookback, keeps the day. */
static GDateTime *add_months(GDateTime *start, int count) {
    g_autoptr(GDateTime) morrow = g_date_time_add_days(start, 1);
    if (count <= 0 || morrow == NULL || g_date_time_get_day_of_month(morrow) != 1) {
        return g_date_time_add_months(start, count);
    }
    g_autoptr(GDateTime) first = g_date_time_add_months(morrow, count);
    return first != NULL ? g_date_time_add_days(first, -1) : NULL;
}

static GDateTime *add_on_calendar(GDateTime *start, VvSpan span, int times) {
    const int count = span.count * times;
    switch (span.unit) {
    case VV_YEARS:
        return add_months(start, count * MONTHS_IN_YEAR);
    case VV_MONTHS:
        return add_months(start, count);
    case VV_WEEKDAY: {
        const int since_monday = g_date_time_get_day_of_week(start) - G_DATE_MONDAY;
        const int ahead = MIN(since_monday, G_DATE_FRIDAY - G_DATE_MONDAY) + count;
        const int weekends = ahead / G_DATE_FRIDAY;
        return g_date_time_add_days(start, ahead + 2 * weekends - since_monday);
    }
    default:
        return g_date_time_add_days(start, span.unit == VV_WEEKS ? count * DAYS_IN_WEEK : count);
    }
}

VvTime vv_time_after(VvTime time, VvSpan span, int64_t times, GTimeZone *zone) {
    if (span.unit < VV_DAYS) {
        return time + times * vv_span_length(span);
    }
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) in_utc = g_date_time_add(epoch, time);
    g_autoptr(GDateTime) start = in_utc != NULL ? g_date_time_to_timezone(in_utc, zone) : NULL;
    g_autoptr(GDateTime) end = start != NULL ? add_on_calendar(start, span, (int)times) : NULL;
    return end != NULL ? g_date_time_difference(end, epoch) : time + times * vv_span_length(span);
}
