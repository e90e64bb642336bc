/* Any other database as a source, through unixODBC: the query, then the connection.
 *
 * ODBC has no type for an instant, and drivers give one as the session's clock shows it. The
 * session keeps its zone, which decides what the query means. So where the product is known, the
 * query is described first, and then runs inside a statement that recasts such columns. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#include "base/text.h"

enum { LOGIN_SECONDS = 30 };

static const char *const DIALECTS[] = {
    [VV_ODBC_OTHER] = "odbc", [VV_ODBC_MYSQL] = "mysql", [VV_ODBC_POSTGRESQL] = "postgres"};

static bool fail_asking(const VvOdbcSession *session) {
    return vv_odbc_fail(session->fetch, VV_ASKING, SQL_HANDLE_STMT, session->statement);
}

static VvOk run(const VvOdbcSession *session, VvStatement name) {
    g_autofree char *statement =
        vv_template_render(DIALECTS[session->product], name, NULL, session->fetch->error);
    return statement != NULL &&
           (SQL_SUCCEEDED(SQLExecDirect(session->statement, (SQLCHAR *)statement, SQL_NTS)) ||
            fail_asking(session));
}

static VvOk ask_zone(VvOdbcSession *session) {
    SQLINTEGER answer = 0;
    SQLLEN length = 0;
    if (!run(session, SQL(source, is_in_utc))) {
        return false;
    }
    bool done =
        SQL_SUCCEEDED(SQLFetch(session->statement)) &&
        SQL_SUCCEEDED(SQLGetData(session->statement, 1, SQL_C_SLONG, &answer, 0, &length)) &&
        SQL_SUCCEEDED(SQLCloseCursor(session->statement));
    session->is_in_utc = answer != 0;
    return done || fail_asking(session);
}

static VvOk prepare(const VvOdbcSession *session, const char *statement) {
    g_autofree SQLWCHAR *wide = vv_odbc_widen(statement);
    return SQL_SUCCEEDED(SQLPrepareW(session->statement, wide, SQL_NTS)) || fail_asking(session);
}

/* The query's own columns, without running it. None for another product, whose driver may run a
 * statement to describe it. */
static GArray *foresee(const VvOdbcSession *session) {
    if (session->product == VV_ODBC_OTHER) {
        return g_array_new(FALSE, FALSE, sizeof(VvOdbcColumn));
    }
    g_autofree char *query = vv_query_unended(session->fetch->query);
    if (!prepare(session, query)) {
        return NULL;
    }
    GArray *columns = vv_odbc_columns(session);
    if (columns == NULL) {
        fail_asking(session);
    }
    return columns;
}

static bool needs_recast(const VvOdbcSession *session, const VvOdbcColumn *column) {
    bool is_time = column->sql_type == SQL_TYPE_TIMESTAMP || column->sql_type == SQL_TYPE_DATE;
    return session->product == VV_ODBC_POSTGRESQL ? is_time || column->is_money
                                                  : column->is_instant;
}

static const VvOdbcColumn *find_watermark(const VvOdbcSession *session, const GArray *columns) {
    const VvWatermark *from = &session->fetch->from;
    for (guint i = 0; from->value != NULL && columns != NULL && i < columns->len; i++) {
        if (vv_name_equal(g_array_index(columns, VvOdbcColumn, i).name, from->column)) {
            return &g_array_index(columns, VvOdbcColumn, i);
        }
    }
    return NULL;
}

/* Lists the columns in the scope if any needs a recast, and tells whether one does. */
static bool describe_recasts(const VvOdbcSession *session, const GArray *foreseen,
                             const char *quote, VvScope *scope) {
    bool has_recast = false;
    for (guint i = 0; i < foreseen->len; i++) {
        const VvOdbcColumn *column = &g_array_index(foreseen, VvOdbcColumn, i);
        VvScope *item = vv_fetch_column(scope, "columns", column->name, quote);
        vv_scope_flag(item, "is_recast", needs_recast(session, column));
        vv_scope_flag(item, "is_money", column->is_money);
        has_recast = has_recast || needs_recast(session, column);
    }
    if (!has_recast) {
        vv_scope_list(scope, "columns");
    }
    return has_recast;
}

static void describe_watermark(const VvOdbcSession *session, const GArray *foreseen,
                               VvScope *scope) {
    const VvOdbcColumn *column = find_watermark(session, foreseen);
    const char *value = session->fetch->from.value;
    VvTime time = VV_NO_TIME;
    vv_scope_flag(scope, "is_recast",
                  column != NULL && column->is_instant &&
                      vv_time_parse(value, strlen(value), NULL, &time));
    vv_scope_time(scope, "time", time);
}

static VvOk prepare_query(const VvOdbcSession *session, const GArray *foreseen, const char *quote) {
    g_autoptr(VvScope) scope = vv_fetch_scope(session->fetch, quote, "?");
    bool has_recast = describe_recasts(session, foreseen, quote, scope);
    describe_watermark(session, foreseen, scope);
    bool is_subquery = has_recast || session->fetch->from.value != NULL;
    if (is_subquery && session->product == VV_ODBC_MYSQL &&
        !run(session, SQL(source, keep_order))) {
        return false;
    }
    g_autofree char *statement =
        vv_fetch_statement(session->fetch, DIALECTS[session->product], scope, is_subquery);
    return statement != NULL && prepare(session, statement);
}

/* That of the watermark's column in the prepared statement; text if the driver cannot tell yet. */
static VvOdbcColumn parameter_type(const VvOdbcSession *session) {
    const char *value = session->fetch->from.value;
    g_autoptr(GArray) columns = vv_odbc_columns(session);
    const VvOdbcColumn *column = find_watermark(session, columns);
    if (column == NULL) {
        return (VvOdbcColumn){.sql_type = SQL_WVARCHAR, .size = strlen(value)};
    }
    /* As a double it could be rounded up, past rows that are still to come. */
    if (column->is_exact && (column->sql_type == SQL_FLOAT || column->sql_type == SQL_DOUBLE)) {
        const char *point = strchr(value, '.');
        return (VvOdbcColumn){.sql_type = SQL_DECIMAL,
                              .size = VV_ODBC_DECIMAL_DIGITS,
                              .digits = (SQLSMALLINT)(point != NULL ? strlen(point + 1) : 0)};
    }
    return (VvOdbcColumn){
        .sql_type = column->sql_type, .size = column->size, .digits = column->digits};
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

static VvOk execute(const VvOdbcSession *session) {
    const char *value = session->fetch->from.value;
    g_autoptr(GString) bytes = g_string_new("");
    SQLLEN length = 0;
    if (value != NULL) {
        VvOdbcColumn column = parameter_type(session);
        SQLSMALLINT c_type = encode_parameter(value, column.sql_type, bytes);
        length = (SQLLEN)bytes->len;
        if (!SQL_SUCCEEDED(SQLBindParameter(session->statement, 1, SQL_PARAM_INPUT, c_type,
                                            column.sql_type, column.size, column.digits, bytes->str,
                                            length, &length))) {
            return fail_asking(session);
        }
    }
    return SQL_SUCCEEDED(SQLExecute(session->statement)) || fail_asking(session);
}

/* A recast column keeps the type that it had in the query. */
static void restore_types(const VvOdbcSession *session, const GArray *foreseen, GArray *columns) {
    for (guint i = 0; i < MIN(foreseen->len, columns->len); i++) {
        const VvOdbcColumn *before = &g_array_index(foreseen, VvOdbcColumn, i);
        VvOdbcColumn *column = &g_array_index(columns, VvOdbcColumn, i);
        if (needs_recast(session, before)) {
            column->is_instant = false;
            column->type = before->type;
            column->type.is_utc = before->is_instant && session->product == VV_ODBC_MYSQL;
            column->type.has_offset = before->is_instant && session->product == VV_ODBC_POSTGRESQL;
        }
    }
}

/* Settles the session, runs the query and spools its result. `quote` surrounds a name. */
static VvOk run_query(VvOdbcSession *session, const char *quote) {
    if ((session->product != VV_ODBC_OTHER && !run(session, SQL(source, read_only))) ||
        (session->product == VV_ODBC_MYSQL && !ask_zone(session))) {
        return false;
    }
    g_autoptr(GArray) foreseen = foresee(session);
    if (foreseen == NULL || !prepare_query(session, foreseen, quote) || !execute(session)) {
        return false;
    }
    g_autoptr(GArray) columns = vv_odbc_columns(session);
    if (columns == NULL) {
        return vv_odbc_fail(session->fetch, VV_READING, SQL_HANDLE_STMT, session->statement);
    }
    restore_types(session, foreseen, columns);
    return vv_odbc_spool_result(session, columns);
}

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
    return connect_with(client, "") && adapt_connection(client);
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
    return run_query(&session, quote);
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

VvOk vv_odbc_fetch(const VvFetch *fetch) {
    Client client = {.fetch = fetch};
    bool done = open_connection(&client) && read_source(&client);
    close_client(&client);
    return done;
}

#else

VvOk vv_odbc_fetch(const VvFetch *fetch) {
    vv_fail(fetch->error, VARVE_FAILURE, "this varve was built without unixODBC");
    return vv_hint(fetch->error, "install unixodbc-dev and build it again");
}

#endif
