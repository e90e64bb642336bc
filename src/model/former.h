/* Former columns: those that only withdrawn loads brought, and the old forms of those whose type
 * could change only once a withdrawn value was left behind.
 *
 * They are no part of the table any more, and their names and numbers are free. Their storage
 * stays, so that --known-at and snapshots answer as they did. When a column of such a name is
 * settled again, it shares the storage of the last former one if their types agree. Else it gets
 * its own, into which the old values are converted where they survive that. */
#ifndef VV_MODEL_FORMER_H
#define VV_MODEL_FORMER_H

#include "model/model.h"

/* Records a stored column of the table as it is now. `until` becomes its until_load. */
VvColumn *vv_table_keep_former(VvTable *table, const VvColumn *column, int64_t until);
/* Each first records the column if it is stored. The one leaves it without storage, and the other
 * as if it had never arrived. */
void vv_table_release_column(VvTable *table, VvColumn *column, int64_t until);
void vv_table_renew_column(VvTable *table, VvColumn *column, int64_t until);
/* Leaves the column to get its storage and number anew from vv_table_settle. */
void vv_column_unstore(VvColumn *column);

/* The last former column whose name `column` answers to. NULL if there is none, or if its storage
 * holds more than withdrawn values. */
const VvColumn *vv_table_last_former(const VvTable *table, const VvColumn *column);

/* A copy for reading, with the columns that the table had at the load `last`, and beside them
 * those that it has lost since the load `first`. */
VvTable *vv_table_as_known(const VvTable *table, int64_t first, int64_t last);

#endif
