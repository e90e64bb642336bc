#include "history/derived/times.h"

#include "history/derived/derived.h"

VvTime vv_grain_floor(const VvTable *table, VvTime time) {
    g_autoptr(GTimeZone) zone = table->by_day ? vv_zone_new(table->settings.time_zone) : NULL;
    return zone != NULL && time >= VV_FIRST_TIME + VV_DAY ? vv_time_midnight(time, zone) : time;
}

/* A day and a half on is the next day, however the clocks change. */
VvTime vv_grain_next(const VvTable *table, VvTime time) {
    const VvTime within_next = vv_grain_floor(table, time) + VV_DAY * 3 / 2;
    return table->by_day && vv_time_in_range(within_next) ? vv_grain_floor(table, within_next)
                                                          : time + 1;
}

VvTime vv_derived_moment(const VvTable *table, VvTime time) {
    return vv_grain_next(table, time) - 1;
}

static int by_time(const void *a, const void *b) {
    const VvTime first = ((const VvEdge *)a)->at;
    const VvTime second = ((const VvEdge *)b)->at;
    return (first > second) - (first < second);
}

/* All edges of the time at *place, as one. What happened before `fixed_to` counts as a change then.
 */
static VvEdge take_time(const GArray *edges, guint *place, VvTime fixed_to) {
    VvEdge sum = {.at = MAX(g_array_index(edges, VvEdge, *place).at, fixed_to)};
    for (; *place < edges->len && g_array_index(edges, VvEdge, *place).at <= sum.at; ++*place) {
        const VvEdge *edge = &g_array_index(edges, VvEdge, *place);
        sum.differing += edge->differing;
        sum.is_change |= edge->is_change || edge->is_delivered;
        sum.is_delivered |= edge->is_delivered && edge->at == sum.at;
    }
    return sum;
}

GArray *vv_edges_choose_times(GArray *edges, VvTime fixed_to) {
    GArray *times = g_array_new(FALSE, FALSE, sizeof(VvTime));
    g_array_sort(edges, by_time);
    int64_t differing = 0;
    for (guint place = 0; place < edges->len;) {
        const VvEdge edge = take_time(edges, &place, fixed_to);
        /* Where the differences end, a delivery that is there already lets the old rows resume. */
        const bool must_resume = differing > 0 && !edge.is_delivered;
        differing += edge.differing;
        if (edge.is_change && (differing > 0 || must_resume)) {
            g_array_append_val(times, edge.at);
        }
    }
    return times;
}
