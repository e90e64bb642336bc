/* Runs the statements of sql/ on an engine, in its dialect. */
#ifndef VV_ENGINE_SQL_H
#define VV_ENGINE_SQL_H

#include "base/sql/sql.h"
#include "engine/engine.h"

/* An engine, the values that its statements share (or NULL), and the place for the first error. */
typedef struct {
    VvEngine *engine;
    VvScope *scope;
    VarveError *error;
} VvSql;

char *vv_sql_render(const VvSql *sql, VvStatement statement);
/* Renders it and puts the result into the scope as `key`. */
VvOk vv_sql_define(const VvSql *sql, const char *key, VvStatement statement);
/* A statement that is empty in this dialect has nothing to do there. */
VvOk vv_sql_run(const VvSql *sql, VvStatement statement);
VvOk vv_sql_run_counted(const VvSql *sql, VvStatement statement, int64_t *affected);
/* A stream; vv_sql_all reads it whole, so that other statements may run while it is looked at. */
VarveRows *vv_sql_stream(const VvSql *sql, VvStatement query);
VarveRows *vv_sql_all(const VvSql *sql, VvStatement query);
/* As vv_sql_all, standing on the first row. A query without rows is an error. */
VarveRows *vv_sql_row(const VvSql *sql, VvStatement query);
/* The first cell of such a query. */
VvOk vv_sql_int(const VvSql *sql, VvStatement query, int64_t *value);

/* Stores the query's result in the work table that its head names, and puts that into the scope.
 * The table lasts until the transaction ends. `count` may be NULL. */
VvOk vv_sql_make(const VvSql *sql, VvStatement query, int64_t *count);
/* The same for a query that reads input: it runs in the embedded DuckDB, in that dialect, and its
 * rows are brought to the engine. */
VvOk vv_sql_bring(const VvSql *sql, VvStatement query, int64_t *count);

#endif
