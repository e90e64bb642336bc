/* Chooses the driver for a connection. */
#include "base/connection.h"
#include "source/database/driver.h"

static VvOk connect_to(VvClient *client, const char *url, const char *odbc, VarveError *error) {
    client->connection = vv_connection_expand(url != NULL ? url : odbc, error);
    if (client->connection == NULL) {
        return false;
    }
    if (url != NULL && !vv_connection_is_url(client->connection)) {
        vv_fail(error, VARVE_USAGE, "its url must start with postgresql://");
        return vv_hint(error, "for any other database, give odbc: and a connection string");
    }
    return url != NULL ? vv_postgresql_connect(client, error) : vv_odbc_connect(client, error);
}

VvClient *vv_client_open(const char *url, const char *odbc, VvClientUse use, VvMonitor *monitor,
                         VarveError *error) {
    g_autoptr(VvClient) client = g_new0(VvClient, 1);
    client->use = use;
    client->monitor = monitor;
    return connect_to(client, url, odbc, error) ? g_steal_pointer(&client) : NULL;
}

void vv_client_close(VvClient *client) {
    if (client->driver != NULL) {
        client->driver->close(client);
    }
    g_free(client->connection);
    g_free(client->database);
    g_free(client->quote);
    g_free(client);
}
