/* Keeps a table's storage in step with its definition. */
#ifndef VV_HISTORY_STORAGE_H
#define VV_HISTORY_STORAGE_H

#include "engine/engine.h"
#include "model/model.h"

/* True once the table has a key, and with it tables in varve_store. */
bool vv_storage_exists(const VvTable *table);
/* Inside a transaction, takes the storage from `applied` (NULL for a new table) to `next` and
 * records `next` in the catalogue. *changed is false, and nothing runs, if they are equal. A type
 * change that would lose a value is VARVE_USAGE. */
bool vv_storage_sync(VvEngine *engine, const VvTable *applied, const VvTable *next, bool *changed,
                     VarveError *error);

#endif
