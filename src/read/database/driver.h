/* What a database client does: it runs one query and streams the result into a spool. */
#ifndef VV_READ_DATABASE_DRIVER_H
#define VV_READ_DATABASE_DRIVER_H

#include "read/database/spool.h"

typedef struct {
    const char *connection; /* expanded: holds the password */
    const char *query;
    VvWatermark from;
    VvSpool *spool;
    VvMonitor *monitor;
    VarveError *error;
} VvFetch;

/* Each fails with a hint in a build that left its library out. */
bool vv_postgresql_fetch(const VvFetch *fetch);
bool vv_odbc_fetch(const VvFetch *fetch);

/* The query, narrowed by `parameter` if `from` has a value. `quote` surrounds a name. */
char *vv_fetch_statement(const VvFetch *fetch, const char *quote, const char *parameter);

typedef enum { VV_CONNECTING, VV_ASKING, VV_READING } VvFetchStage;
/* Reports the driver's own words, less any password. Returns false. */
bool vv_fetch_fail(const VvFetch *fetch, VvFetchStage stage, const char *cause);

#endif
