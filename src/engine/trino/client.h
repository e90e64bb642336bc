/* A client of Trino's HTTP protocol. Each statement commits by itself; transaction.h builds on
 * that.
 *
 * A client belongs to one thread. Statements may run while the rows of another are being read. */
#ifndef VV_ENGINE_TRINO_CLIENT_H
#define VV_ENGINE_TRINO_CLIENT_H

#include "base/sql/sql.h"
#include "engine/engine.h"

typedef struct VvTrinoAddress VvTrinoAddress;
typedef struct VvTrinoHttp VvTrinoHttp;

typedef struct {
    const char *catalog; /* of the warehouse, where names of two parts are looked up */
    VvMonitor *monitor;  /* while this is NULL, statements cannot be interrupted */
    /* Trino's name for the last statement's error, such as TABLE_ALREADY_EXISTS. Empty after a
     * success, and after an interrupt or a lost connection, when the outcome is unknown. */
    char failure[64];
    char query_id[64];   /* of the last statement, once Trino has given it one */
    const char *source;  /* the column `source` of system.runtime.queries; "varve" at first */
    const char *session; /* more session properties, as "name=value,name=value", or NULL */

    VvTrinoAddress *address;
    VvTrinoHttp *http;
} VvTrino;

/* Neither sends anything. The twin, for another thread, has the same login and no monitor. */
VvTrino *vv_trino_open(const char *url, VvMonitor *monitor, VarveError *error);
VvTrino *vv_trino_twin(const VvTrino *trino, VarveError *error);
void vv_trino_close(VvTrino *trino);

/* As their namesakes in engine.h. A fetch of a statement that is no query runs it to its end. */
VvOk vv_trino_run(VvTrino *trino, const char *sql, int64_t *affected, VarveError *error);
VarveRows *vv_trino_fetch(VvTrino *trino, const char *sql, VarveError *error);
VarveRows *vv_trino_fetch_untrusted(VvTrino *trino, const char *sql, VarveError *error);

/* The same for the template `name`. The rows are read whole, and stand before the first. */
VvOk vv_trino_run_template(VvTrino *trino, VvStatement name, const VvScope *scope,
                           int64_t *affected, VarveError *error);
VarveRows *vv_trino_fetch_template(VvTrino *trino, VvStatement name, const VvScope *scope,
                                   VarveError *error);

#endif
