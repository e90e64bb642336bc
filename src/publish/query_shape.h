/* The columns of a query that holds a user's SQL. */
#ifndef VV_PUBLISH_QUERY_SHAPE_H
#define VV_PUBLISH_QUERY_SHAPE_H

#include "engine/sql.h"

/* No rows, but the columns of `query`. */
VarveRows *vv_describe_query(VvEngine *engine, const char *query, VarveError *error);
/* Appends one column to `list`, with `name` and the flags is_text, is_integer and so on. */
VvScope *vv_list_shape_column(VvScope *scope, const char *list, const VarveRows *shape,
                              size_t column);
void vv_list_shape(VvScope *scope, const char *list, const VarveRows *shape);
/* As vv_sql_row. A failure leaves a server's transaction usable, and names no template. */
VarveRows *vv_try_row(const VvSql *sql, VvStatement name);

#endif
