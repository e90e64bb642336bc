/* From the spans in which the inputs differ to the times that a derived table must be given. */
#ifndef VV_HISTORY_DERIVED_TIMES_H
#define VV_HISTORY_DERIVED_TIMES_H

#include "model/table/table.h"

/* Something that happens at a time. Several may share one. */
typedef struct {
    VvTime at;
    int64_t differing; /* by how many the differences become more, or fewer */
    bool is_change;    /* an input changes then, or did */
    bool is_delivered; /* the table has a delivery then */
} VvEdge;

/* The start of the table's time that holds `time`, and the first start after it. */
VvTime vv_grain_floor(const VvTable *table, VvTime time);
VvTime vv_grain_next(const VvTable *table, VvTime time);
/* VvTime items, rising, and none before `fixed_to`. It reorders the edges. */
GArray *vv_edges_choose_times(GArray *edges, VvTime fixed_to);

#endif
