/* Any other database as a source, through unixODBC: the connection and the statement. */
#include "read/database/odbc_rows.h"

#ifdef VARVE_SOURCE_ODBC

#include <string.h>

enum { LOGIN_SECONDS = 30 };

typedef struct {
    const VvFetch *fetch;
    SQLHENV environment;
    SQLHDBC connection;
    SQLHSTMT statement;
    bool is_mysql; /* or MariaDB */
} Client;

static SQLWCHAR *widen(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
}

/* ODBC passes a number in the place of a pointer. */
static SQLPOINTER as_attribute(uintptr_t number) {
    return (SQLPOINTER)number; // NOLINT(performance-no-int-to-ptr)
}

static bool connect_with(const Client *client, const char *more) {
    const char *given = client->fetch->connection;
    bool needs_semicolon = more[0] != '\0' && !g_str_has_suffix(given, ";");
    g_autofree char *whole = g_strconcat(given, needs_semicolon ? ";" : "", more, NULL);
    g_autofree SQLWCHAR *wide = widen(whole);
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

static bool open_connection(Client *client) {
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
    g_autofree char *product = info_text(client, SQL_DBMS_NAME);
    client->is_mysql = g_str_equal(product, "MariaDB") || g_str_equal(product, "MySQL");
    if (!client->is_mysql) {
        return true;
    }
    /* Their drivers hold the whole result in memory unless told otherwise when connecting. */
    SQLDisconnect(client->connection);
    return connect_with(client, "NO_CACHE=1;FORWARDONLY=1");
}

static bool fail_asking(const Client *client) {
    return vv_odbc_fail(client->fetch, VV_ASKING, SQL_HANDLE_STMT, client->statement);
}

static bool run(const Client *client, const char *statement) {
    return SQL_SUCCEEDED(SQLExecDirect(client->statement, (SQLCHAR *)statement, SQL_NTS)) ||
           fail_asking(client);
}

/* A driver may ignore the read-only mode, so the transaction is also rolled back. */
static bool begin_reading(Client *client) {
    SQLSetConnectAttr(client->connection, SQL_ATTR_ACCESS_MODE, as_attribute(SQL_MODE_READ_ONLY),
                      0);
    SQLSetConnectAttr(client->connection, SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_OFF), 0);
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, client->connection, &client->statement))) {
        return vv_odbc_fail(client->fetch, VV_CONNECTING, SQL_HANDLE_DBC, client->connection);
    }
    return !client->is_mysql || (run(client, "SET time_zone = '+00:00'") &&
                                 run(client, "SET SESSION TRANSACTION READ ONLY"));
}

/* The watermark's column in the prepared statement; text if the driver cannot tell yet. */
static VvOdbcColumn describe_watermark(const Client *client) {
    const VvWatermark *from = &client->fetch->from;
    SQLSMALLINT count = 0;
    SQLNumResultCols(client->statement, &count);
    for (SQLUSMALLINT number = 1; number <= (SQLUSMALLINT)count; number++) {
        VvOdbcColumn column;
        bool is_it = vv_odbc_describe(client->statement, number, &column) &&
                     g_str_equal(column.name, from->column);
        g_clear_pointer(&column.name, g_free);
        if (is_it) {
            return column;
        }
    }
    return (VvOdbcColumn){.sql_type = SQL_WVARCHAR, .size = strlen(from->value)};
}

/* Fills `bytes` with the value as the returned C type. */
static SQLSMALLINT encode_parameter(const char *value, SQLSMALLINT sql_type, GString *bytes) {
    if ((sql_type == SQL_BINARY || sql_type == SQL_VARBINARY) && g_str_has_prefix(value, "0x")) {
        for (const char *pair = value + 2; pair[0] != '\0' && pair[1] != '\0'; pair += 2) {
            g_string_append_c(
                bytes, (char)(g_ascii_xdigit_value(pair[0]) * 16 + g_ascii_xdigit_value(pair[1])));
        }
        return SQL_C_BINARY;
    }
    if (g_str_is_ascii(value)) {
        g_string_assign(bytes, value);
        return SQL_C_CHAR;
    }
    glong units = 0;
    g_autofree gunichar2 *wide = g_utf8_to_utf16(value, -1, NULL, &units, NULL);
    g_string_append_len(bytes, (const char *)wide, units * (gssize)sizeof *wide);
    return SQL_C_WCHAR;
}

static bool execute(const Client *client) {
    const char *value = client->fetch->from.value;
    g_autoptr(GString) bytes = g_string_new("");
    SQLLEN length = 0;
    if (value != NULL) {
        VvOdbcColumn column = describe_watermark(client);
        SQLSMALLINT c_type = encode_parameter(value, column.sql_type, bytes);
        length = (SQLLEN)bytes->len;
        if (!SQL_SUCCEEDED(SQLBindParameter(client->statement, 1, SQL_PARAM_INPUT, c_type,
                                            column.sql_type, column.size, column.digits, bytes->str,
                                            length, &length))) {
            return fail_asking(client);
        }
    }
    return SQL_SUCCEEDED(SQLExecute(client->statement)) || fail_asking(client);
}

static bool ask(const Client *client) {
    g_autofree char *quote = info_text(client, SQL_IDENTIFIER_QUOTE_CHAR);
    g_autofree char *statement = vv_fetch_statement(client->fetch, quote, "?");
    g_autofree SQLWCHAR *wide = widen(statement);
    return (SQL_SUCCEEDED(SQLPrepareW(client->statement, wide, SQL_NTS)) || fail_asking(client)) &&
           execute(client);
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
    bool done = open_connection(&client) && begin_reading(&client) && ask(&client) &&
                vv_odbc_spool_result(fetch, client.statement, client.is_mysql);
    close_client(&client);
    return done;
}

#else

bool vv_odbc_fetch(const VvFetch *fetch) {
    vv_fail(fetch->error, VARVE_FAILURE, "this varve was built without unixODBC");
    return vv_hint(fetch->error, "install unixodbc-dev and build it again");
}

#endif
