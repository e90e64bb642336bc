/* What a database client does: it runs one query and streams the result into a spool. */
#ifndef VV_SOURCE_DATABASE_DRIVER_H
#define VV_SOURCE_DATABASE_DRIVER_H

#include "base/sql/sql.h"
#include "source/database/database.h"

typedef struct {
    const char *connection; /* expanded: holds the password */
    const char *query;
    const VvTable *table;
    VvWatermark from;
    VvSpool *spool;
    VvMonitor *monitor;
    VarveError *error;
} VvFetch;

/* Each fails with a hint in a build that left its library out. */
VvOk vv_postgresql_fetch(const VvFetch *fetch);
VvOk vv_odbc_fetch(const VvFetch *fetch);

/* For source/select: every column, narrowed by `parameter` if `from` has a value. `quote` surrounds
 * a name. */
VvScope *vv_fetch_scope(const VvFetch *fetch, const char *quote, const char *parameter);
/* Adds an item with this name as its `column` to the scope's `list`. */
VvScope *vv_fetch_column(VvScope *scope, const char *list, const char *name, const char *quote);
/* Unless `is_subquery` it is the query itself, which may then be any statement. */
char *vv_fetch_statement(const VvFetch *fetch, const char *dialect, const VvScope *scope,
                         bool is_subquery);

typedef enum { VV_CONNECTING, VV_ASKING, VV_READING } VvFetchStage;
/* Reports the driver's own words, less any password. Returns false. */
bool vv_fetch_fail(const VvFetch *fetch, VvFetchStage stage, const char *cause);

#endif
