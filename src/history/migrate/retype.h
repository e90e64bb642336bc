/* Changes the type of a stored column, where that loses nothing. */
#ifndef VV_HISTORY_MIGRATE_RETYPE_H
#define VV_HISTORY_MIGRATE_RETYPE_H

#include "history/store/store.h"

typedef enum {
    VV_RETYPE_IN_PLACE,       /* checks all values, and converts them where they are */
    VV_CHECK_ALL_VALUES,      /* only checks */
    VV_CHECK_STANDING_VALUES, /* less those that only withdrawn loads brought */
    VV_FILL_VERSIONS,         /* gives the column's own storage those values that survive */
    VV_FILL_KEYS
} VvRetypeStep;

/* `sql` has the scope of `table`, whose `column` has its values in the storage and type of
 * `source`. Leaves the hashes to the caller. A check is VARVE_USAGE, naming a value, if any would
 * be lost. */
VvOk vv_retype(const VvSql *sql, const VvTable *table, const VvColumn *column,
               const VvColumn *source, VvRetypeStep step);

#endif
