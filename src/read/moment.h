/* The parts of a written date and time, and how each is taken off a slice. */
#ifndef VV_READ_MOMENT_H
#define VV_READ_MOMENT_H

#include "read/format.h"

typedef enum { VV_24_HOURS, VV_AM, VV_PM } VvHalfDay;

/* As written: nothing says yet that the date exists. */
typedef struct {
    int year, month, day;
    int weekday; /* 1 for Monday; 0 if it is not written */
    int hour, minute, second, micros;
    VvHalfDay half_day;
    bool has_offset;
    int offset_minutes;
} VvMoment;

/* Takes as many digits as there are, up to `most`. */
bool vv_take_number(VvSlice *rest, size_t fewest, size_t most, int *number);
/* English names, whole or from their first three letters on. */
bool vv_take_month_name(VvSlice *rest, VvMoment *moment);
bool vv_take_weekday(VvSlice *rest, VvMoment *moment);
/* What may follow a date: 9:05, 09:05:30.25 PM, 9 am, each perhaps with an offset. */
bool vv_take_clock(VvSlice *rest, VvMoment *moment);
/* Takes what a VvSpelling's pattern describes. The cell may end where the pattern's clock starts.
 */
bool vv_take_pattern(VvSlice *rest, const char *pattern, VvMoment *moment);

#endif
