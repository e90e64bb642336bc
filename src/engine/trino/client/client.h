/* A client of Trino's HTTP protocol. Each statement commits by itself; ../transaction/ builds on
 * that.
 *
 * A client belongs to one thread. Statements may run while the rows of another are being read. */
#ifndef VV_ENGINE_TRINO_CLIENT_CLIENT_H
#define VV_ENGINE_TRINO_CLIENT_CLIENT_H

#include "base/sql/sql.h"
#include "engine/engine.h"

/* What a trino:// URL says, with the environment's part filled in. docs/reference/trino.md has its
 * form. Never changed once read, so threads may share it. */
typedef struct {
    char *origin; /* "https://host:port", which is safe to print */
    char *user, *catalog;
    char *password, *token; /* at most one, and only with TLS */
    char *ca_file;
    char *stage;          /* an absolute path, an s3:// address without a last slash, or NULL */
    char *stage_location; /* the same folder, as the cluster names it */
    char *stage_catalog;
    char *location; /* a URI below which new schemas keep their tables, or NULL */
    int retry_seconds;
    bool uses_tls, is_loopback, stage_is_bucket;
} VvTrinoAddress;

/* No error quotes the URL. */
VvTrinoAddress *vv_trino_address_read(const char *url, VarveError *error);
VvTrinoAddress *vv_trino_address_ref(VvTrinoAddress *address);
void vv_trino_address_unref(VvTrinoAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTrinoAddress, vv_trino_address_unref)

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

/* The same for a statement of sql/. The rows are read whole, and stand before the first. */
VvOk vv_trino_run_template(VvTrino *trino, VvStatement statement, const VvScope *scope,
                           int64_t *affected, VarveError *error);
VarveRows *vv_trino_fetch_template(VvTrino *trino, VvStatement statement, const VvScope *scope,
                                   VarveError *error);

/* Makes the warehouse's schema of that name, unless it is there, below the URL's `location`. */
VvOk vv_trino_create_schema(VvTrino *trino, const char *name, VarveError *error);
/* The same in another catalog. */
VvOk vv_trino_create_schema_in(VvTrino *trino, const char *catalog, const char *name,
                               VarveError *error);

/* Appends a JSON string. */
void vv_trino_append_quoted(GString *json, const char *text, size_t length);

#endif
