/* Asks the engine about SQL from the model, without running it. A fault is VARVE_USAGE. */
#ifndef VV_PUBLISH_USERS_SQL_H
#define VV_PUBLISH_USERS_SQL_H

#include "engine/sql.h"

/* Whether the query of the template `name` parses. It must hide the user's SQL in an unused WITH
 * query, whose tables and columns need not exist yet. */
bool vv_users_sql_parse(const VvSql *sql, VvStatement name);
/* The result, without rows, of the query of the template `name`. */
VarveRows *vv_users_sql_probe(const VvSql *sql, VvStatement name);

#endif
