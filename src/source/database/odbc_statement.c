/* ODBC statements: their handles, their errors, and the rows of varve's own. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#include "base/pg_types.h"

enum { ANSWER_UNITS = 2048 };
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

VvOk vv_odbc_ask(VvClient *client, const char *text, GPtrArray *rows, VarveError *error) {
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

#endif
