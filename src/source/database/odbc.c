/* Any other database as a source, through unixODBC: the connection. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

enum { LOGIN_SECONDS = 30 };

/* ODBC passes a number in the place of a pointer. */
static SQLPOINTER as_attribute(uintptr_t number) {
    return (SQLPOINTER)number; // NOLINT(performance-no-int-to-ptr)
}

static bool set_attribute(const VvOdbc *odbc, SQLINTEGER attribute, uintptr_t number) {
    return SQLSetConnectAttr(odbc->connection, attribute, as_attribute(number), 0) == SQL_SUCCESS;
}

static VvOk connect_with(VvClient *client, const char *more, VarveError *error) {
    const VvOdbc *odbc = client->handle;
    const char *given = client->connection;
    bool needs_semicolon = more[0] != '\0' && !g_str_has_suffix(given, ";");
    g_autofree char *whole = g_strconcat(given, needs_semicolon ? ";" : "", more, NULL);
    g_autofree SQLWCHAR *wide = vv_odbc_widen(whole);
    return SQL_SUCCEEDED(SQLDriverConnectW(odbc->connection, NULL, wide, SQL_NTS, NULL, 0, NULL,
                                           SQL_DRIVER_NOPROMPT)) ||
           vv_odbc_fail(client, VV_CONNECTING, NULL, error);
}

static char *info_text(const VvOdbc *odbc, SQLUSMALLINT which) {
    char text[1024] = "";
    SQLSMALLINT length = 0;
    SQLGetInfo(odbc->connection, which, text, sizeof text, &length);
    return g_strstrip(g_strdup(text));
}

/* Connects again where a driver needs settings, which it takes only while connecting. */
static VvOk adapt_connection(VvClient *client, VarveError *error) {
    static const struct {
        const char *name;
        VvProduct product;
        const char *settings, *for_snapshot;
    } KNOWN[] = {
        /* Or they hold the whole result in memory. */
        {"MariaDB", VV_MYSQL, "NO_CACHE=1;FORWARDONLY=1", ""},
        {"MySQL", VV_MYSQL, "NO_CACHE=1;FORWARDONLY=1", ""},
        /* As SQL_LONGVARCHAR, or it makes up bounds for a numeric that has none. The protocol
         * keeps it from setting savepoints of its own. */
        {"PostgreSQL", VV_POSTGRESQL, "NumericAs=-1", ";Protocol=7.4-0;BoolsAsChar=0"},
    };
    const VvOdbc *odbc = client->handle;
    g_autofree char *name = info_text(odbc, SQL_DBMS_NAME);
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++) {
        if (g_str_equal(name, KNOWN[i].name)) {
            g_autofree char *more =
                g_strconcat(KNOWN[i].settings,
                            client->use == VV_FOR_SNAPSHOT ? KNOWN[i].for_snapshot : "", NULL);
            client->product = KNOWN[i].product;
            SQLDisconnect(odbc->connection);
            return connect_with(client, more, error);
        }
    }
    return true;
}

static VvOk open_connection(VvClient *client, VarveError *error) {
    VvOdbc *odbc = client->handle;
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, NULL, &odbc->environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(odbc->environment, SQL_ATTR_ODBC_VERSION,
                                     as_attribute(SQL_OV_ODBC3), 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, odbc->environment, &odbc->connection))) {
        return vv_client_fail(client, VV_CONNECTING, "unixODBC does not start", error);
    }
    set_attribute(odbc, SQL_ATTR_LOGIN_TIMEOUT, LOGIN_SECONDS);
    return connect_with(client, "", error) && adapt_connection(client, error);
}

/* The strictest isolation that the driver offers. True if that is serializable. */
static bool isolate(const VvOdbc *odbc) {
    SQLUINTEGER offered = 0;
    SQLGetInfo(odbc->connection, SQL_TXN_ISOLATION_OPTION, &offered, sizeof offered, NULL);
    for (SQLUINTEGER level = SQL_TXN_SERIALIZABLE; level >= SQL_TXN_READ_COMMITTED; level /= 2) {
        /* A driver with one level may take no setting. */
        if ((offered & level) != 0 &&
            (offered == level || set_attribute(odbc, SQL_ATTR_TXN_ISOLATION, level))) {
            return level == SQL_TXN_SERIALIZABLE;
        }
    }
    return false;
}

/* A driver may ignore the read-only mode, so the transaction is also rolled back. */
static VvOk begin_reading(VvClient *client, VarveError *error) {
    const VvOdbc *odbc = client->handle;
    const bool is_known = client->product != VV_OTHER_PRODUCT;
    if (client->use == VV_FOR_SNAPSHOT && is_known) {
        return true;
    }
    set_attribute(odbc, SQL_ATTR_ACCESS_MODE, SQL_MODE_READ_ONLY);
    const bool is_isolated = client->use == VV_FOR_SNAPSHOT && isolate(odbc);
    client->is_serializable =
        set_attribute(odbc, SQL_ATTR_AUTOCOMMIT, SQL_AUTOCOMMIT_OFF) && is_isolated;
    return !is_known || vv_client_run(client, SQL(source, read_only), NULL, error);
}

static VvOk ask_zone(VvClient *client, VarveError *error) {
    VvOdbc *odbc = client->handle;
    g_autoptr(GPtrArray) rows = vv_client_ask(client, SQL(source, is_in_utc), NULL, error);
    odbc->is_in_utc = rows != NULL && rows->len > 0 && g_str_equal(*(GStrv)rows->pdata[0], "1");
    return rows != NULL;
}

static void disconnect(VvClient *client) {
    VvOdbc *odbc = client->handle;
    vv_odbc_watch_free(odbc->watch);
    if (odbc->connection != NULL) {
        SQLEndTran(SQL_HANDLE_DBC, odbc->connection, SQL_ROLLBACK);
        SQLDisconnect(odbc->connection);
        SQLFreeHandle(SQL_HANDLE_DBC, odbc->connection);
    }
    if (odbc->environment != NULL) {
        SQLFreeHandle(SQL_HANDLE_ENV, odbc->environment);
    }
    g_free(odbc);
}

VvOk vv_odbc_connect(VvClient *client, VarveError *error) {
    static const VvSourceDriver DRIVER = {
        .ask = vv_odbc_ask, .fetch = vv_odbc_fetch, .list = vv_odbc_list, .close = disconnect};
    VvOdbc *odbc = g_new0(VvOdbc, 1);
    odbc->watch = vv_odbc_watch_new(client->monitor);
    client->handle = odbc;
    client->driver = &DRIVER;
    if (!open_connection(client, error)) {
        return false;
    }
    client->database = info_text(odbc, SQL_DATABASE_NAME);
    if (client->product == VV_MYSQL && g_str_equal(client->database, "null")) {
        client->database[0] = '\0'; /* the driver's word for none */
    }
    client->quote = info_text(odbc, SQL_IDENTIFIER_QUOTE_CHAR);
    return begin_reading(client, error) && (client->product != VV_MYSQL || ask_zone(client, error));
}

#else

VvOk vv_odbc_connect(G_GNUC_UNUSED VvClient *client, VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "this varve was built without unixODBC");
    return vv_hint(error, "install unixodbc-dev and build it again");
}

#endif
