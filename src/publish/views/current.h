/* T_current as a table, for `persist: true`. Everything here runs inside a transaction. */
#ifndef VV_PUBLISH_VIEWS_CURRENT_H
#define VV_PUBLISH_VIEWS_CURRENT_H

#include "engine/sql.h"
#include "model/model.h"

/* Makes the table from the query {{body}}, in a scope of vv_table_scope. */
VvOk vv_current_create(const VvSql *sql, const VvTable *table, bool replaces);
/* Rewrites the rows that differ from the open versions. Does nothing without `persist`. */
VvOk vv_current_refresh(VvEngine *engine, const VvTable *table, VarveError *error);

#endif
