#include "command/status/schedule.h"

#include <inttypes.h>

enum { MOST_GAPS_LISTED = 5 };

/* Those due after `from` and before `end`. */
static VvGap find_due(VvSpan every, VvTime from, VvTime end, GTimeZone *zone) {
    int64_t count = MAX((end - from) / vv_span_length(every), 0);
    while (count > 0 && vv_time_after(from, every, count, zone) >= end) {
        count--;
    }
    while (vv_time_after(from, every, count + 1, zone) < end) {
        count++;
    }
    return (VvGap){count, vv_time_after(from, every, 1, zone),
                   vv_time_after(from, every, count, zone)};
}

/* One that `to` is nearer to than half a span is `to` itself. */
VvGap vv_schedule_gap(VvSpan every, VvTime from, VvTime to, GTimeZone *zone) {
    return every.unit != VV_NO_SPAN ? find_due(every, from, to - vv_span_length(every) / 2, zone)
                                    : (VvGap){0};
}

VvGap vv_schedule_overdue(VvSchedule schedule, VvTime from, VvTime now, GTimeZone *zone) {
    const VvSpan every = schedule.every;
    if (every.unit == VV_NO_SPAN) {
        return (VvGap){0};
    }
    const VvTime due_at = vv_time_after(from, every, 1, zone);
    const VvTime grace = schedule.grace.unit != VV_NO_SPAN
                             ? vv_time_after(due_at, schedule.grace, 1, zone) - due_at
                             : vv_span_length(every) / 2;
    return find_due(every, from, now - grace, zone);
}

static void append_time(GString *text, VvSpan every, VvTime time, GTimeZone *zone) {
    const int in_force =
        g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time / G_USEC_PER_SEC);
    const VvTime offset = (VvTime)g_time_zone_get_offset(zone, in_force) * G_USEC_PER_SEC;
    const bool is_date = every.unit >= VV_DAYS;
    g_string_append_len(text, vv_time_text(is_date ? time + offset : time).text,
                        (gssize)strlen(is_date ? "2024-01-31" : "2024-01-31 18:00"));
}

static void append_gap(GString *gaps, VvSpan every, VvGap found, GTimeZone *zone) {
    g_autoptr(GString) gap = g_string_new("");
    append_time(gap, every, found.first_due, zone);
    if (found.count > 1) {
        g_string_append(gap, found.count == 2 ? ", " : " to ");
        append_time(gap, every, found.last_due, zone);
    }
    g_string_prepend(gaps, gaps->len > 0 ? ", " : "");
    g_string_prepend(gaps, gap->str);
}

/* The newest gaps are the ones that are listed. */
static int64_t find_gaps(VvSpan every, const GArray *times, GTimeZone *zone, GString *gaps) {
    int64_t missing = 0;
    int64_t unlisted = 0;
    int listed = 0;
    for (guint i = times->len; i-- > 1;) {
        const VvTime from = g_array_index(times, VvTime, i - 1);
        const VvGap gap = vv_schedule_gap(every, from, g_array_index(times, VvTime, i), zone);
        missing += gap.count;
        if (gap.count > 0 && listed++ < MOST_GAPS_LISTED) {
            append_gap(gaps, every, gap, zone);
        } else {
            unlisted += gap.count;
        }
    }
    if (unlisted > 0) {
        g_string_append_printf(gaps, " and %" PRId64 " earlier", unlisted);
    }
    return missing;
}

VvPunctuality vv_schedule_judge(VvSchedule schedule, const GArray *times, VvTime now,
                                GTimeZone *zone, GString *gaps) {
    const VvSpan every = schedule.every;
    VvPunctuality found = {VV_NO_TIME, VV_NO_TIME, every.unit != VV_NO_SPAN, 0};
    if (times->len > 0) {
        found.last_at = g_array_index(times, VvTime, times->len - 1);
    }
    if (times->len == 0 || every.unit == VV_NO_SPAN) {
        return found;
    }
    found.due_at = vv_time_after(found.last_at, every, 1, zone);
    found.is_late = vv_schedule_overdue(schedule, found.last_at, now, zone).count > 0;
    found.missing = find_gaps(every, times, zone, gaps);
    return found;
}
