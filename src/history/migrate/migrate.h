/* Takes what is stored from one layout to the next: a table's storage to its new definition, and a
 * warehouse to VV_FORMAT. Everything here runs inside a transaction. */
#ifndef VV_HISTORY_MIGRATE_MIGRATE_H
#define VV_HISTORY_MIGRATE_MIGRATE_H

#include "history/store/store.h"

/* Before vv_storage_sync, where `next` may change the type of a column that has values. If only
 * withdrawn values would be lost, they stay behind in a former column. */
VvOk vv_storage_plan_retypes(VvEngine *engine, const VvTable *applied, VvTable *next,
                             VarveError *error);
/* Takes the storage from `applied` (NULL for a new table) to `next`, and records `next` in the
 * catalogue. *changed is false, and nothing runs, if they are equal. A type change that would lose
 * a value is VARVE_USAGE. */
VvOk vv_storage_sync(VvEngine *engine, const VvTable *applied, const VvTable *next, bool *changed,
                     VarveError *error);
/* After hashes have changed: keeps apart the versions that they no longer tell apart. `sql` has the
 * table's scope. */
VvOk vv_storage_pin_equal_neighbours(const VvSql *sql);
VvOk vv_storage_drop(VvEngine *engine, const VvTable *table, VarveError *error);
VvOk vv_storage_rename(const VvSql *sql, VvStorageName from, VvStorageName to);

/* Spare columns, where readers can keep a table from being altered. Elsewhere these do nothing. */

/* Before vv_storage_sync: stores the new columns of `next` in spare ones, as far as there are any.
 * `applied` may be NULL. */
VvOk vv_spares_take(VvEngine *engine, const VvTable *applied, VvTable *next, VarveError *error);
/* Last in a write, since it locks the table: makes up the stock, unless a reader is in the way. */
VvOk vv_spares_restock(VvEngine *engine, const VvTable *table, VarveError *error);

/* The transaction must hold the whole warehouse. Does nothing to one that is up to date.
 * docs/internals/storage.md lists the formats. */
VvOk vv_upgrade(VvEngine *engine, VvModel *applied, VarveError *error);
/* Just the statements that change the layout. They can be run again, so printed SQL has them. */
VvOk vv_upgrade_layout(VvEngine *engine, VarveError *error);

#endif
