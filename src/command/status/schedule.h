/* A table's deliveries, held against the times at which they were due. */
#ifndef VV_COMMAND_STATUS_SCHEDULE_H
#define VV_COMMAND_STATUS_SCHEDULE_H

#include "model/model.h"

enum { VV_DELIVERIES_COMPARED = 30 };

typedef struct {
    VvTime last_at, due_at; /* either may be VV_NO_TIME */
    bool is_late;
    int64_t missing; /* between the deliveries */
} VvPunctuality;

/* Deliveries in a row that never came. The times count only if there is one. */
typedef struct {
    int64_t count;
    VvTime first_due, last_due;
} VvGap;

/* Those between two deliveries, and those that are late at `now` after the one at `from`. */
VvGap vv_schedule_gap(VvSpan every, VvTime from, VvTime to, GTimeZone *zone);
VvGap vv_schedule_overdue(VvSchedule schedule, VvTime from, VvTime now, GTimeZone *zone);

/* `times` are the last VvTime items up to `now`, rising. Appends to `gaps` when the missing ones
 * were due, in `zone`. */
VvPunctuality vv_schedule_judge(VvSchedule schedule, const GArray *times, VvTime now,
                                GTimeZone *zone, GString *gaps);

#endif
