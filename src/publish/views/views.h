/* The views and table functions through which SQL users read a table. */
#ifndef VV_PUBLISH_VIEWS_VIEWS_H
#define VV_PUBLISH_VIEWS_VIEWS_H

#include "engine/engine.h"
#include "model/model.h"

/* Inside a transaction, after vv_storage_sync changed the table. `applied` is the definition before
 * that, or NULL. Never replaces an object that varve did not make. */
VvOk vv_views_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                      VarveError *error);

#endif
