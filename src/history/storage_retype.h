/* Changes the type of a stored column, where that loses nothing. */
#ifndef VV_HISTORY_STORAGE_RETYPE_H
#define VV_HISTORY_STORAGE_RETYPE_H

#include "engine/sql.h"
#include "model/model.h"

/* `sql` has the scope of `table`, whose `column` is stored as `old_type`. Leaves the hashes to the
 * caller. VARVE_USAGE, naming a value, if any would not survive. */
bool vv_storage_retype(const VvSql *sql, const VvTable *table, const VvColumn *column,
                       VvType old_type);
/* Makes {{target}} the table of varve_store that the table's scope calls `part`. */
bool vv_storage_aim(const VvSql *sql, const char *part);
/* Sets aside the views that would keep that table from being dropped or retyped. */
bool vv_storage_release(const VvSql *sql, const VvTable *table, const char *part);

#endif
