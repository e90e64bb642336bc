/* Each table's last deliveries that stand, and the rows of `status --each`. */
#ifndef VV_COMMAND_STATUS_DELIVERIES_H
#define VV_COMMAND_STATUS_DELIVERIES_H

#include "command/status/schedule.h"
#include "engine/sql.h"

typedef struct {
    GArray *times;    /* VvTime, rising */
    GPtrArray *cells; /* for each, what the log says of it, if the cache has that */
} VvDeliveries;

/* It reads those of all tables at once, for each time in question. */
typedef struct VvDeliveryCache VvDeliveryCache;
VvDeliveryCache *vv_delivery_cache_new(VvEngine *engine, bool has_cells);
void vv_delivery_cache_free(VvDeliveryCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDeliveryCache, vv_delivery_cache_free)
/* The cache owns the result. */
const VvDeliveries *vv_deliveries_until(VvDeliveryCache *cache, const char *table, VvTime now,
                                        VarveError *error);

VarveRows *vv_delivery_rows_new(void);
/* Adds a row for each delivery, and for each gap between them or after the last. */
void vv_deliveries_list(const VvDeliveries *deliveries, const char *table, VvSchedule schedule,
                        VvTime now, GTimeZone *zone, VarveRows *rows);

#endif
