/* Takes storage that holds rows from one definition to the next. */
#ifndef VV_HISTORY_STORE_COLUMNS_H
#define VV_HISTORY_STORE_COLUMNS_H

#include "engine/engine.h"
#include "model/model.h"

/* The column of `applied` whose values `column` goes on with. NULL if it had none, or they were
 * withdrawn. */
const VvColumn *vv_storage_continued(const VvTable *applied, const VvColumn *column);
/* Adds and converts columns, and renews what follows from them. *is_rehashed tells whether every
 * _hash was computed anew. */
VvOk vv_storage_alter(VvEngine *engine, const VvTable *applied, const VvTable *next,
                      bool *is_rehashed, VarveError *error);

#endif
