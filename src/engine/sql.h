/* Runs the templates of sql/ on an engine. `name` is a path below sql/ without its ending. */
#ifndef VV_ENGINE_SQL_H
#define VV_ENGINE_SQL_H

#include "base/sql/sql.h"
#include "engine/engine.h"

/* An engine, the values for its templates, and the place for the first error. */
typedef struct {
    VvEngine *engine;
    VvScope *scope;
    VarveError *error;
} VvSql;

char *vv_sql_render(const VvSql *sql, const char *name);
/* Renders `name` and puts the result into the scope as `key`. */
bool vv_sql_define(const VvSql *sql, const char *key, const char *name);
bool vv_sql_run(const VvSql *sql, const char *name);
bool vv_sql_run_counted(const VvSql *sql, const char *name, int64_t *affected);
/* A stream; vv_sql_all reads it whole, so that other statements may run while it is looked at. */
VarveRows *vv_sql_stream(const VvSql *sql, const char *name);
VarveRows *vv_sql_all(const VvSql *sql, const char *name);
/* As vv_sql_all, standing on the first row. A query without rows is an error. */
VarveRows *vv_sql_row(const VvSql *sql, const char *name);
/* The first cell of such a query. */
bool vv_sql_int(const VvSql *sql, const char *name, int64_t *value);

/* Stores the result of the query `name` as a work table, which later templates call {{key}}. The
 * table lasts until the transaction ends. `count` may be NULL. */
bool vv_sql_make(const VvSql *sql, const char *key, const char *name, int64_t *count);
/* The same for a query that reads input: it runs in the embedded DuckDB, in that dialect, and its
 * rows are brought to the engine. */
bool vv_sql_bring(const VvSql *sql, const char *key, const char *name, int64_t *count);

#endif
