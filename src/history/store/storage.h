/* Keeps a table's storage in step with its definition. */
#ifndef VV_HISTORY_STORE_STORAGE_H
#define VV_HISTORY_STORE_STORAGE_H

#include "engine/engine.h"
#include "model/model.h"

/* True once the table has a key, and with it tables in varve_store. */
bool vv_storage_exists(const VvTable *table);
/* Before vv_storage_sync, where `next` may change the type of a column that has values. If only
 * withdrawn values would be lost, they stay behind in a former column. */
VvOk vv_storage_plan_retypes(VvEngine *engine, const VvTable *applied, VvTable *next,
                             VarveError *error);
/* Inside a transaction, takes the storage from `applied` (NULL for a new table) to `next` and
 * records `next` in the catalogue. *changed is false, and nothing runs, if they are equal. A type
 * change that would lose a value is VARVE_USAGE. */
VvOk vv_storage_sync(VvEngine *engine, const VvTable *applied, const VvTable *next, bool *changed,
                     VarveError *error);

#endif
