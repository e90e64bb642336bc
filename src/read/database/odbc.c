/* Any other database as a source, through unixODBC: the connection. */
#include "read/database/odbc_query.h"

#ifdef VARVE_SOURCE_ODBC

enum { LOGIN_SECONDS = 30 };

typedef struct {
    const VvFetch *fetch;
    SQLHENV environment;
    SQLHDBC connection;
    SQLHSTMT statement;
    VvOdbcProduct product;
} Client;

/* ODBC passes a number in the place of a pointer. */
static SQLPOINTER as_attribute(uintptr_t number) {
    return (SQLPOINTER)number; // NOLINT(performance-no-int-to-ptr)
}

static VvOk connect_with(const Client *client, const char *more) {
    const char *given = client->fetch->connection;
    bool needs_semicolon = more[0] != '\0' && !g_str_has_suffix(given, ";");
    g_autofree char *whole = g_strconcat(given, needs_semicolon ? ";" : "", more, NULL);
    g_autofree SQLWCHAR *wide = vv_odbc_widen(whole);
    return SQL_SUCCEEDED(SQLDriverConnectW(client->connection, NULL, wide, SQL_NTS, NULL, 0, NULL,
                                           SQL_DRIVER_NOPROMPT)) ||
           vv_odbc_fail(client->fetch, VV_CONNECTING, SQL_HANDLE_DBC, client->connection);
}

static char *info_text(const Client *client, SQLUSMALLINT which) {
    char text[128] = "";
    SQLSMALLINT length = 0;
    SQLGetInfo(client->connection, which, text, sizeof text, &length);
    return g_strstrip(g_strdup(text));
}

/* Connects again where a driver needs settings, which it takes only while connecting. */
static VvOk adapt_connection(Client *client) {
    static const struct {
        const char *name;
        VvOdbcProduct product;
        const char *settings;
    } KNOWN[] = {
        /* Or they hold the whole result in memory. */
        {"MariaDB", VV_ODBC_MYSQL, "NO_CACHE=1;FORWARDONLY=1"},
        {"MySQL", VV_ODBC_MYSQL, "NO_CACHE=1;FORWARDONLY=1"},
        /* As SQL_LONGVARCHAR, or it makes up bounds for a numeric that has none. */
        {"PostgreSQL", VV_ODBC_POSTGRESQL, "NumericAs=-1"},
    };
    g_autofree char *name = info_text(client, SQL_DBMS_NAME);
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++) {
        if (g_str_equal(name, KNOWN[i].name)) {
            client->product = KNOWN[i].product;
            SQLDisconnect(client->connection);
            return connect_with(client, KNOWN[i].settings);
        }
    }
    return true;
}

static VvOk open_connection(Client *client) {
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, NULL, &client->environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(client->environment, SQL_ATTR_ODBC_VERSION,
                                     as_attribute(SQL_OV_ODBC3), 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, client->environment, &client->connection))) {
        return vv_fetch_fail(client->fetch, VV_CONNECTING, "unixODBC does not start");
    }
    SQLSetConnectAttr(client->connection, SQL_ATTR_LOGIN_TIMEOUT, as_attribute(LOGIN_SECONDS), 0);
    if (!connect_with(client, "")) {
        return false;
    }
    return adapt_connection(client);
}

/* A driver may ignore the read-only mode, so the transaction is also rolled back. */
static VvOk read_source(Client *client) {
    SQLSetConnectAttr(client->connection, SQL_ATTR_ACCESS_MODE, as_attribute(SQL_MODE_READ_ONLY),
                      0);
    SQLSetConnectAttr(client->connection, SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_OFF), 0);
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, client->connection, &client->statement))) {
        return vv_odbc_fail(client->fetch, VV_CONNECTING, SQL_HANDLE_DBC, client->connection);
    }
    g_autofree char *quote = info_text(client, SQL_IDENTIFIER_QUOTE_CHAR);
    VvOdbcSession session = {client->fetch, client->statement, client->product, false};
    return vv_odbc_query(&session, quote);
}

static void close_client(const Client *client) {
    if (client->statement != NULL) {
        SQLFreeHandle(SQL_HANDLE_STMT, client->statement);
    }
    if (client->connection != NULL) {
        SQLEndTran(SQL_HANDLE_DBC, client->connection, SQL_ROLLBACK);
        SQLDisconnect(client->connection);
        SQLFreeHandle(SQL_HANDLE_DBC, client->connection);
    }
    if (client->environment != NULL) {
        SQLFreeHandle(SQL_HANDLE_ENV, client->environment);
    }
}

bool vv_odbc_fetch(const VvFetch *fetch) {
    Client client = {.fetch = fetch};
    bool done = open_connection(&client) && read_source(&client);
    close_client(&client);
    return done;
}

#else

bool vv_odbc_fetch(const VvFetch *fetch) {
    vv_fail(fetch->error, VARVE_FAILURE, "this varve was built without unixODBC");
    return vv_hint(fetch->error, "install unixodbc-dev and build it again");
}

#endif
