/* What the engine makes of a query that may hold a user's SQL: whether it parses, its columns, and
 * a page of its rows. */
#ifndef VV_PUBLISH_QUERY_QUERY_H
#define VV_PUBLISH_QUERY_QUERY_H

#include "base/options.h"
#include "engine/sql.h"

/* In these four, SQL that the engine cannot take is VARVE_USAGE. A failure leaves a server's
 * transaction usable, and names no statement. */

/* `query` must hide the user's SQL in an unused WITH query, whose names need not exist yet. */
VvOk vv_query_parse(const VvSql *sql, VvStatement query);
/* As vv_sql_all and vv_sql_row. */
VarveRows *vv_query_probe(const VvSql *sql, VvStatement query);
VarveRows *vv_query_row(const VvSql *sql, VvStatement query);
/* The shape of `query`: its columns, and no rows. */
VarveRows *vv_query_describe(VvEngine *engine, const char *query, VarveError *error);

/* As vv_sql_all, but a failure names no statement, since it is the fault of the user's SQL. */
VarveRows *vv_query_run(const VvSql *sql, VvStatement statement);

/* Appends a column of a shape to `list`, with the flags is_text, is_integer and so on. Its `column`
 * is its name, or c1, c2 and so on `by_position`. */
VvScope *vv_shape_add_column(VvScope *scope, const char *list, const VarveRows *shape,
                             size_t column, bool by_position);
void vv_shape_add_columns(VvScope *scope, const char *list, const VarveRows *shape,
                          bool by_position);

bool vv_was_interrupted(const VvEngine *engine);
/* Unless it was an interrupt, makes the engine's error one about the part of the model that
 * `format` names. Returns false. */
bool vv_query_blame(const VvSql *sql, VarveStatus status, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The names of its columns, borrowed and NULL-terminated. */
GPtrArray *vv_shape_names(const VarveRows *shape);
/* An order for rows whose key may be absent or ambiguous: the other `names` break ties. Both arrays
 * and the result borrow their names. */
GPtrArray *vv_order_by_key(GPtrArray *key, const GPtrArray *names);
/* The rows of the unordered `query` that the options ask for, or their number. They are in the
 * order of `order`, names of its columns, where "sort" leaves that open. */
VarveRows *vv_page_rows(VvEngine *engine, const char *query, const GPtrArray *order,
                        VvOptions options, VarveError *error);

#endif
