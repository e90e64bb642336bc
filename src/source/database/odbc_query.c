/* Runs a query through ODBC.
 *
 * ODBC has no type for an instant, and drivers give one as the session's clock shows it. The
 * session keeps its zone, which decides what the query means. So where the product is known, the
 * query is described first, and then runs inside a statement that recasts such columns. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#include "base/text.h"

static bool fail_asking(const VvOdbcSession *session) {
    return vv_odbc_fail(session->fetch->client, VV_ASKING, session->statement,
                        session->fetch->error);
}

static VvOk prepare(const VvOdbcSession *session, const char *statement) {
    g_autofree SQLWCHAR *wide = vv_odbc_widen(statement);
    return SQL_SUCCEEDED(SQLPrepareW(session->statement, wide, SQL_NTS)) || fail_asking(session);
}

/* The query's own columns, without running it. None for another product, whose driver may run a
 * statement to describe it. */
static GArray *foresee(const VvOdbcSession *session) {
    if (session->product == VV_OTHER_PRODUCT) {
        return g_array_new(FALSE, FALSE, sizeof(VvOdbcColumn));
    }
    if (!prepare(session, session->fetch->query)) {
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
    return session->product == VV_POSTGRESQL ? is_time || column->is_money || column->is_respelled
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
static bool describe_recasts(const VvOdbcSession *session, const GArray *foreseen, VvScope *scope) {
    bool has_recast = false;
    for (guint i = 0; i < foreseen->len; i++) {
        const VvOdbcColumn *column = &g_array_index(foreseen, VvOdbcColumn, i);
        VvScope *item = vv_scope_item(scope, "columns");
        vv_client_name(session->fetch->client, item, "column", column->name);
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

static VvOk prepare_query(const VvOdbcSession *session, const GArray *foreseen) {
    const VvFetch *fetch = session->fetch;
    g_autoptr(VvScope) scope = vv_fetch_scope(fetch, "?");
    bool has_recast = describe_recasts(session, foreseen, scope);
    describe_watermark(session, foreseen, scope);
    bool is_subquery = has_recast || fetch->from.column != NULL;
    if (is_subquery && session->product == VV_MYSQL && fetch->client->use == VV_FOR_QUERY &&
        !vv_client_run(fetch->client, SQL(source, keep_order), NULL, fetch->error)) {
        return false;
    }
    g_autofree char *statement = vv_fetch_statement(fetch, scope, is_subquery);
    return statement != NULL && prepare(session, statement);
}

/* That of the watermark's column in the prepared statement; text if the driver cannot tell yet. */
static VvOdbcColumn parameter_type(const VvOdbcSession *session) {
    const char *value = session->fetch->from.value;
    g_autoptr(GArray) columns = vv_odbc_columns(session);
    const VvOdbcColumn *column = find_watermark(session, columns);
    /* MariaDB's TIME may be negative or longer than a day, and ODBC's may not. */
    if (column == NULL || (column->sql_type == SQL_TYPE_TIME && session->product == VV_MYSQL)) {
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
    if ((sql_type == SQL_BINARY || sql_type == SQL_VARBINARY || sql_type == SQL_LONGVARBINARY) &&
        g_str_has_prefix(value, "0x")) {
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
            column->type.is_utc = before->is_instant && session->product == VV_MYSQL;
            column->type.has_offset = before->is_instant && session->product == VV_POSTGRESQL;
        }
    }
}

static VvOk run_query(const VvOdbcSession *session) {
    g_autoptr(GArray) foreseen = foresee(session);
    if (foreseen == NULL || !prepare_query(session, foreseen) || !execute(session)) {
        return false;
    }
    g_autoptr(GArray) columns = vv_odbc_columns(session);
    if (columns == NULL) {
        return vv_odbc_fail(session->fetch->client, VV_READING, session->statement,
                            session->fetch->error);
    }
    restore_types(session, foreseen, columns);
    return vv_odbc_spool_result(session, columns);
}

VvOk vv_odbc_fetch(const VvFetch *fetch) {
    VvClient *client = fetch->client;
    const VvOdbc *odbc = client->handle;
    const VvOdbcSession session = {fetch, vv_odbc_begin_statement(client, fetch->error),
                                   client->product, odbc->is_in_utc};
    if (session.statement == NULL) {
        return false;
    }
    const bool done = run_query(&session);
    vv_odbc_end_statement(client, session.statement);
    return done;
}

#endif
