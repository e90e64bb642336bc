/* The dbt_scd_ids of an imported snapshot, which other tables may have stored.
 *
 * They lie beside the versions, by key id and start, so no load or undo has to carry them along.
 * `sql` has the table's scope. The upkeep runs nothing for a table without has_imported_ids. */
#ifndef VV_HISTORY_IMPORTED_IMPORTED_H
#define VV_HISTORY_IMPORTED_IMPORTED_H

#include "engine/sql.h"
#include "model/model.h"

/* Takes them from an import's `stage` and `timeline`, once its versions are written. Counts into
 * *lost those that no version starts early enough for. */
VvOk vv_imported_ids_keep(const VvSql *sql, const VvTable *table, int64_t *lost);
/* After a prune: deletes those whose versions are gone. */
VvOk vv_imported_ids_prune(const VvSql *sql, const VvTable *table);
/* Deletes those of the keys in erase/key_ids. */
VvOk vv_imported_ids_erase(const VvSql *sql, const VvTable *table);
/* In a rebuild that gives new key ids, and has made its `marks`. */
VvOk vv_imported_ids_rekey(const VvSql *sql, const VvTable *table);
/* After an overwrite: deletes them all. */
VvOk vv_imported_ids_forget(VvEngine *engine, const VvTable *table, VarveError *error);

#endif
