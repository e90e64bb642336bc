#include "read/database/odbc_columns.h"

#ifdef VARVE_SOURCE_ODBC

#include <float.h>

#include "base/text.h"

enum { NAME_UNITS = 1024, UNSIGNED_BIGINT_DIGITS = 20, MOST_DECIMAL_DIGITS = 38 };

static VarveType plain_kind(SQLSMALLINT sql_type) {
    switch (sql_type) {
    case SQL_BIT:
        return VARVE_BOOLEAN;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
        return VARVE_INTEGER;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return VARVE_DOUBLE;
    case SQL_TYPE_DATE:
        return VARVE_DATE;
    case SQL_TYPE_TIMESTAMP:
        return VARVE_TIMESTAMP;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
        return VARVE_BINARY;
    default:
        return VARVE_TEXT;
    }
}

static bool is_unsigned(SQLHSTMT statement, SQLUSMALLINT number) {
    SQLLEN answer = SQL_FALSE;
    SQLColAttribute(statement, number, SQL_DESC_UNSIGNED, NULL, 0, NULL, &answer);
    return answer == SQL_TRUE;
}

static bool is_named(const char *type_name, const char *pattern) {
    return g_regex_match_simple(pattern, type_name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Drivers describe a decimal without bounds as a float, or as text. A float's size is its digits or
 * its bits. */
static bool is_unbounded_number(const VvOdbcColumn *column, const char *type_name) {
    if (column->type.type.kind != VARVE_DOUBLE) {
        return column->sql_type == SQL_LONGVARCHAR && is_named(type_name, "^numeric$");
    }
    return is_named(type_name, "num|dec|money") ||
           (column->size > DBL_DECIMAL_DIG && column->size <= MOST_DECIMAL_DIGITS &&
            column->size != FLT_MANT_DIG);
}

static bool goes_by(const VvColumn *column, const char *name) {
    return vv_name_equal(column->name, name) || vv_names_find(column->aliases, name) >= 0;
}

static bool is_exact_in_table(const VvTable *table, const char *name) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (goes_by(column, name)) {
            return column->type.kind == VARVE_INTEGER || column->type.kind == VARVE_DECIMAL;
        }
    }
    return false;
}

static void settle_number(const VvOdbcSession *session, SQLUSMALLINT number, const char *type_name,
                          VvOdbcColumn *column) {
    if (column->sql_type == SQL_DECIMAL || column->sql_type == SQL_NUMERIC) {
        column->type = vv_result_decimal((int64_t)column->size, column->digits);
    } else if (column->sql_type == SQL_BIGINT && is_unsigned(session->statement, number)) {
        column->type = vv_result_decimal(UNSIGNED_BIGINT_DIGITS, 0);
    } else if (is_unbounded_number(column, type_name)) {
        column->type = vv_result_decimal(0, 0);
    }
    VarveType kind = column->type.type.kind;
    column->is_money = is_named(type_name, "^money$");
    column->is_exact = column->type.is_wide_number || kind == VARVE_INTEGER ||
                       kind == VARVE_DECIMAL ||
                       (kind == VARVE_DOUBLE && column->sql_type != SQL_REAL &&
                        is_exact_in_table(session->fetch->table, column->name));
}

static void settle_time(const VvOdbcSession *session, const char *type_name, VvOdbcColumn *column) {
    bool is_instant =
        is_named(type_name,
                 session->product == VV_ODBC_MYSQL ? "^timestamp$" : "tz$|with (local )?time zone");
    column->is_instant = is_instant && !session->is_in_utc;
    column->type.is_utc = is_instant && session->is_in_utc;
}

static bool describe(const VvOdbcSession *session, SQLUSMALLINT number, VvOdbcColumn *column) {
    SQLWCHAR name[NAME_UNITS] = {0};
    char type_name[64] = "";
    SQLSMALLINT length = 0;
    SQLSMALLINT nullable = 0;
    if (SQL_SUCCEEDED(SQLDescribeColW(session->statement, number, name, NAME_UNITS - 1, &length,
                                      &column->sql_type, &column->size, &column->digits,
                                      &nullable))) {
        column->name = g_utf16_to_utf8(name, -1, NULL, NULL, NULL);
    }
    if (column->name == NULL) {
        return false;
    }
    SQLColAttribute(session->statement, number, SQL_DESC_TYPE_NAME, type_name, sizeof type_name,
                    &length, NULL);
    column->type.type.kind = plain_kind(column->sql_type);
    if (column->sql_type == SQL_TYPE_TIMESTAMP) {
        settle_time(session, type_name, column);
    } else {
        settle_number(session, number, type_name, column);
    }
    return true;
}

static void clear_column(void *column) {
    g_free(((VvOdbcColumn *)column)->name);
}

GArray *vv_odbc_columns(const VvOdbcSession *session) {
    g_autoptr(GArray) columns = g_array_new(FALSE, TRUE, sizeof(VvOdbcColumn));
    g_array_set_clear_func(columns, clear_column);
    SQLSMALLINT count = 0;
    if (!SQL_SUCCEEDED(SQLNumResultCols(session->statement, &count))) {
        return NULL;
    }
    g_array_set_size(columns, (guint)count);
    for (guint i = 0; i < columns->len; i++) {
        if (!describe(session, (SQLUSMALLINT)(i + 1), &g_array_index(columns, VvOdbcColumn, i))) {
            return NULL;
        }
    }
    return g_steal_pointer(&columns);
}

#endif
