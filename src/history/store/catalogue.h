/* varve_meta: the format version and the applied model. The log is in log.h. */
#ifndef VV_HISTORY_STORE_CATALOGUE_H
#define VV_HISTORY_STORE_CATALOGUE_H

#include "engine/engine.h"
#include "model/model.h"

/* The layout that this program writes. It reads the earlier ones too; see upgrade.h. */
enum { VV_FORMAT = 2 };

VvOk vv_catalogue_exists(VvEngine *engine, bool *exists, VarveError *error);
/* The applied model. Refuses a warehouse of a newer format. A database that varve has not written
 * to gets its catalogue if `may_create` (inside a transaction), and is an error otherwise. */
VvModel *vv_catalogue_open(VvEngine *engine, bool may_create, VarveError *error);
/* Records the definition of a contract or view. An empty one removes it from the applied model. */
VvOk vv_catalogue_save(VvEngine *engine, const char *kind, const char *name, const char *definition,
                       VarveError *error);
/* Records `table` as the applied definition of its name. */
VvOk vv_catalogue_save_table(VvEngine *engine, const VvTable *table, VarveError *error);
/* The same for a definition under which every _hash has just been recomputed. */
VvOk vv_catalogue_save_rehashed_table(VvEngine *engine, const VvTable *table, VarveError *error);

#endif
