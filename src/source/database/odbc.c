/* Any other database as a source, through unixODBC: the connection and its statements. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#include "base/pg_types.h"

enum { LOGIN_SECONDS = 30, ANSWER_UNITS = 2048 };
enum { MYSQL_LOCK_TIMEOUT = 1205, MYSQL_DEADLOCK = 1213, MYSQL_TABLE_CHANGED = 1412 };

static bool is_contention(const VvClient *client, const char *state, SQLINTEGER code) {
    return client->product == VV_MYSQL
               ? code == MYSQL_LOCK_TIMEOUT || code == MYSQL_DEADLOCK || code == MYSQL_TABLE_CHANGED
               : vv_pg_is_contention(state);
}

bool vv_odbc_fail(VvClient *client, VvFetchStage stage, SQLHSTMT statement, VarveError *error) {
    const VvOdbc *odbc = client->handle;
    const SQLSMALLINT kind = statement != NULL ? SQL_HANDLE_STMT : SQL_HANDLE_DBC;
    SQLHANDLE handle = statement != NULL ? statement : odbc->connection;
    g_autoptr(GString) cause = g_string_new("");
    SQLCHAR state[SQL_SQLSTATE_SIZE + 1];
    SQLCHAR message[4 * SQL_MAX_MESSAGE_LENGTH];
    SQLINTEGER code = 0;
    SQLSMALLINT length = 0;
    client->is_contended = false;
    for (SQLSMALLINT i = 1; SQL_SUCCEEDED(
             SQLGetDiagRec(kind, handle, i, state, &code, message, sizeof message, &length));
         i++) {
        g_string_append_printf(cause, "%s\n", (const char *)message);
        client->is_contended |= is_contention(client, (const char *)state, code);
        /* Class 08 is the connection's. Some drivers read the whole result while they execute. */
        if (stage == VV_ASKING && g_str_has_prefix((const char *)state, "08")) {
            stage = VV_READING;
        }
    }
    return vv_client_fail(client, stage, cause->len > 0 ? cause->str : "the driver gives no reason",
                          error);
}

SQLWCHAR *vv_odbc_widen(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
}

SQLHSTMT vv_odbc_begin_statement(VvClient *client, VarveError *error) {
    VvOdbc *odbc = client->handle;
    SQLHSTMT statement = NULL;
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, odbc->connection, &statement))) {
        vv_odbc_fail(client, VV_CONNECTING, NULL, error);
        return NULL;
    }
    odbc->outer = vv_odbc_watch(odbc->watch, statement);
    return statement;
}

void vv_odbc_end_statement(VvClient *client, SQLHSTMT statement) {
    VvOdbc *odbc = client->handle;
    vv_odbc_watch(odbc->watch, g_steal_pointer(&odbc->outer));
    SQLFreeHandle(SQL_HANDLE_STMT, statement);
}

/* NULL if the driver fails. */
static char *answer_cell(SQLHSTMT statement, SQLUSMALLINT number) {
    SQLWCHAR text[ANSWER_UNITS] = {0};
    SQLLEN length = 0;
    return SQL_SUCCEEDED(SQLGetData(statement, number, SQL_C_WCHAR, text, sizeof text, &length))
               ? g_utf16_to_utf8(text, -1, NULL, NULL, NULL)
               : NULL;
}

VvOk vv_odbc_read_answer(VvClient *client, SQLHSTMT statement, GPtrArray *rows, VarveError *error) {
    SQLSMALLINT count = 0;
    SQLRETURN code = SQLNumResultCols(statement, &count);
    if (SQL_SUCCEEDED(code) && count == 0) {
        return true;
    }
    while (SQL_SUCCEEDED(code) && SQL_SUCCEEDED(code = SQLFetch(statement))) {
        GStrv cells = g_new0(char *, (gsize)count + 1);
        g_ptr_array_add(rows, cells);
        for (int i = 0; i < count; i++) {
            cells[i] = answer_cell(statement, (SQLUSMALLINT)(i + 1));
            if (cells[i] == NULL) {
                return vv_odbc_fail(client, VV_READING, statement, error);
            }
        }
    }
    return code == SQL_NO_DATA || vv_odbc_fail(client, VV_READING, statement, error);
}

static VvOk ask(VvClient *client, const char *text, GPtrArray *rows, VarveError *error) {
    SQLHSTMT statement = vv_odbc_begin_statement(client, error);
    if (statement == NULL) {
        return false;
    }
    g_autofree SQLWCHAR *wide = vv_odbc_widen(text);
    const bool done = SQL_SUCCEEDED(SQLExecDirectW(statement, wide, SQL_NTS))
                          ? vv_odbc_read_answer(client, statement, rows, error)
                          : vv_odbc_fail(client, VV_ASKING, statement, error);
    vv_odbc_end_statement(client, statement);
    return done;
}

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
    static const VvSourceDriver DRIVER = {ask, vv_odbc_fetch, vv_odbc_list, disconnect};
    VvOdbc *odbc = g_new0(VvOdbc, 1);
    odbc->watch = vv_odbc_watch_new(client->monitor);
    client->handle = odbc;
    client->driver = &DRIVER;
    if (!open_connection(client, error)) {
        return false;
    }
    client->database = info_text(odbc, SQL_DATABASE_NAME);
    client->quote = info_text(odbc, SQL_IDENTIFIER_QUOTE_CHAR);
    return begin_reading(client, error) && (client->product != VV_MYSQL || ask_zone(client, error));
}

#else

VvOk vv_odbc_connect(G_GNUC_UNUSED VvClient *client, VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "this varve was built without unixODBC");
    return vv_hint(error, "install unixodbc-dev and build it again");
}

#endif
