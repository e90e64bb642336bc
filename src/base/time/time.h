/* Instants: microseconds since 1970 in UTC, years 1 to 9999. The machine's zone is never used. */
#ifndef VV_BASE_TIME_TIME_H
#define VV_BASE_TIME_TIME_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t VvTime;
#define VV_NO_TIME INT64_MIN
#define VV_DAY INT64_C(86400000000)
#define VV_FIRST_TIME (-719162 * VV_DAY) /* 0001-01-01 */

typedef struct {
    char text[32];
} VvTimeText;

VvTime vv_time_now(void);
/* An IANA name, "UTC" or an offset; NULL means UTC. Returns NULL if the name is unknown. */
GTimeZone *vv_zone_new(const char *name);
/* A wall-clock reading in `zone` (NULL: UTC), given as if it were UTC. A reading that the clocks
 * show twice is the first; one that they skip moves forward by the gap. */
VvTime vv_time_from_local(VvTime reading, GTimeZone *zone);
/* False unless the date exists. */
bool vv_time_from_date(int year, int month, int day, VvTime *midnight);
/* ISO 8601, with "T" or a space. A bare date is its midnight; without an offset it is in `zone`.
 * False for anything else, and for non-zero digits beyond microseconds. Fast: called per row. */
bool vv_time_parse(const char *text, size_t length, GTimeZone *zone, VvTime *time);
/* The date, and time if any, in a file's base name: 2024-01-02, 20240102, 2024_01_02,
 * 2024-01-02T090000Z, 20240102_0900 and the like. False if there is none, if two differ, or if the
 * name holds what may be more of the time and cannot be read for sure. */
bool vv_time_in_name(const char *path, GTimeZone *zone, VvTime *time);
/* The same, but two digits after the date that could be an hour, as in 20240102_01, are taken for
 * the number of a part. *part is that number, or -1. */
bool vv_time_in_name_of_part(const char *path, GTimeZone *zone, int *part, VvTime *time);
/* The start of the day in `zone` that holds `time`. */
VvTime vv_time_midnight(VvTime time, GTimeZone *zone);
/* "2024-01-02 09:00:00", with a fraction only where there is one, less its trailing zeros. */
VvTimeText vv_time_text(VvTime time);
/* Always with six decimals. Both give "infinity" or "-infinity" outside the years 1 to 9999. */
VvTimeText vv_time_full_text(VvTime time);
bool vv_time_in_range(VvTime time);

typedef enum {
    VV_NO_SPAN,
    VV_SECONDS,
    VV_MINUTES,
    VV_HOURS,
    VV_DAYS, /* from here on, by the calendar */
    VV_WEEKS,
    VV_MONTHS,
    VV_YEARS,
    VV_WEEKDAY /* to the next day from Monday to Friday */
} VvSpanUnit;

typedef struct {
    VvSpanUnit unit;
    int count;
} VvSpan;

/* "6 hours", "1 day" or "day", or "weekday"; of at most 1,000 years. */
bool vv_span_parse(const char *text, VvSpan *span);
/* NULL for no span. The caller frees it. */
char *vv_span_text(VvSpan span);
/* With 24 hours to a day, 30 days to a month and 365 to a year. */
VvTime vv_span_length(VvSpan span);
/* So many spans later; earlier if negative, but not for weekdays. Days and longer ones keep the
 * clock's reading in `zone`. */
VvTime vv_time_after(VvTime time, VvSpan span, int64_t times, GTimeZone *zone);

#endif
