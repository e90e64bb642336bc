/* The requests of Trino's protocol, over one kept-alive connection, with its rules for retries.
 *
 * Each is safe to send twice: a posted statement does not start before its first GET, and a
 * repeated GET gives the same page. */
#ifndef VV_ENGINE_TRINO_CLIENT_HTTP_H
#define VV_ENGINE_TRINO_CLIENT_HTTP_H

#include <jansson.h>

#include "engine/trino/client/client.h"

VvTrinoHttp *vv_trino_http_new(const VvTrinoAddress *address, VarveError *error);
void vv_trino_http_free(VvTrinoHttp *http);

/* Each returns a page of the statement's results, which the caller releases. */
json_t *vv_trino_http_post(VvTrino *trino, const char *sql, VarveError *error);
json_t *vv_trino_http_get(VvTrino *trino, const char *next_uri, VarveError *error);
/* Asks Trino to stop the statement, also after an interrupt. */
void vv_trino_http_cancel(VvTrino *trino, const char *next_uri);

#endif
