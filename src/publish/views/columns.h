/* Before a table's objects are replaced: lets what depends on them follow the table's columns from
 * the definition `applied` to `table`, in the same schema. See history/store/dependants.h. */
#ifndef VV_PUBLISH_VIEWS_COLUMNS_H
#define VV_PUBLISH_VIEWS_COLUMNS_H

#include "engine/engine.h"
#include "model/model.h"

/* For T, T_current and the table functions. */
VvOk vv_views_follow_columns(VvEngine *engine, const VvTable *applied, const VvTable *table,
                             VarveError *error);
/* For the view with this suffix. */
VvOk vv_views_follow_names(VvEngine *engine, const VvTable *applied, const VvTable *table,
                           const char *suffix, VarveError *error);

#endif
