/* The rows of catalog.sql for a product that varve does not know, from ODBC's catalog functions. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#include "source/database/catalog.h"

/* The columns of SQLTables, SQLPrimaryKeys and SQLForeignKeys, as ODBC orders them. */
enum { TABLE_SCHEMA = 1, TABLE_NAME, TABLE_TYPE, TABLE_COLUMNS };
enum { KEY_COLUMN = 3, KEY_PLACE, KEY_NAME, KEY_COLUMNS };
enum { TO_SCHEMA = 1, TO_TABLE, TO_COLUMN, FROM_COLUMN = 7, FROM_PLACE, FROM_NAME = 11 };

static void add_row(GPtrArray *rows, const char *const *cells) {
    g_ptr_array_add(rows, g_strdupv((GStrv)cells));
}

static bool is_of_system(GStrv table) {
    return g_regex_match_simple("^(sys|information_schema|varve_meta|varve_store)$",
                                table[TABLE_SCHEMA], G_REGEX_CASELESS, 0) ||
           (table[TABLE_SCHEMA][0] == '\0' && g_str_has_prefix(table[TABLE_NAME], "sqlite_"));
}

static void add_relations(GPtrArray *rows, const GPtrArray *tables) {
    for (guint i = 0; i < tables->len; i++) {
        GStrv table = tables->pdata[i];
        if (g_strv_length(table) >= TABLE_COLUMNS && !is_of_system(table)) {
            const bool is_view = g_ascii_strcasecmp(table[TABLE_TYPE], "VIEW") == 0;
            add_row(rows, (const char *[]){table[TABLE_SCHEMA], table[TABLE_NAME],
                                           is_view ? "view" : "table", "", "", "", NULL});
        }
    }
}

/* Without a primary key, SQLite's driver gives the columns of all unique indexes, NULL or not. */
static void add_key(GPtrArray *rows, const VvEntry *of, const GPtrArray *columns) {
    for (guint place = 1; place <= columns->len; place++) {
        for (guint i = 0; i < columns->len; i++) {
            GStrv column = columns->pdata[i];
            if (g_strv_length(column) >= KEY_COLUMNS &&
                !g_str_has_prefix(column[KEY_NAME], "sqlite_autoindex_") &&
                g_ascii_strtoull(column[KEY_PLACE], NULL, 10) == place) {
                add_row(rows, (const char *[]){of->given_schema, of->relation.name, "",
                                               column[KEY_COLUMN], "primary", NULL});
            }
        }
    }
}

/* ODBC orders the rows by target and place, so two references to one table come interleaved.
 * Without names, the Nth row with a place belongs to the Nth reference. */
static void add_references(GPtrArray *rows, const VvEntry *of, const GPtrArray *columns) {
    for (guint i = 0; i < columns->len && g_strv_length(columns->pdata[i]) > FROM_NAME; i++) {
        GStrv column = columns->pdata[i];
        int nth = 0;
        for (guint k = 0; k < i; k++) {
            GStrv other = columns->pdata[k];
            nth += g_str_equal(other[TO_SCHEMA], column[TO_SCHEMA]) &&
                   g_str_equal(other[TO_TABLE], column[TO_TABLE]) &&
                   g_str_equal(other[FROM_NAME], column[FROM_NAME]) &&
                   g_str_equal(other[FROM_PLACE], column[FROM_PLACE]);
        }
        g_autofree char *name = g_strdup_printf("%s %s %s %d", column[TO_SCHEMA], column[TO_TABLE],
                                                column[FROM_NAME], nth);
        add_row(rows,
                (const char *[]){of->given_schema, of->relation.name, name, column[FROM_COLUMN],
                                 column[TO_SCHEMA], column[TO_TABLE], column[TO_COLUMN], NULL});
    }
}

static SQLRETURN call(SQLHSTMT statement, VvListing listing, const VvEntry *of) {
    if (listing == VV_LIST_RELATIONS) {
        g_autofree SQLWCHAR *types = vv_odbc_widen("TABLE,VIEW");
        return SQLTablesW(statement, NULL, 0, NULL, 0, NULL, 0, types, SQL_NTS);
    }
    const bool has_schema = of->given_schema[0] != '\0';
    g_autofree SQLWCHAR *schema = has_schema ? vv_odbc_widen(of->given_schema) : NULL;
    g_autofree SQLWCHAR *name = vv_odbc_widen(of->relation.name);
    const SQLSMALLINT length = has_schema ? SQL_NTS : 0;
    if (listing == VV_LIST_KEYS) {
        return SQLPrimaryKeysW(statement, NULL, 0, schema, length, name, SQL_NTS);
    }
    return SQLForeignKeysW(statement, NULL, 0, NULL, 0, NULL, 0, NULL, 0, schema, length, name,
                           SQL_NTS);
}

/* A driver for files may know nothing of keys. */
static bool is_offered(const VvOdbc *odbc, VvListing listing) {
    static const SQLUSMALLINT FUNCTIONS[] = {[VV_LIST_RELATIONS] = SQL_API_SQLTABLES,
                                             [VV_LIST_KEYS] = SQL_API_SQLPRIMARYKEYS,
                                             [VV_LIST_REFERENCES] = SQL_API_SQLFOREIGNKEYS};
    SQLUSMALLINT exists = SQL_TRUE;
    SQLGetFunctions(odbc->connection, FUNCTIONS[listing], &exists);
    return exists == SQL_TRUE || listing == VV_LIST_RELATIONS;
}

GPtrArray *vv_odbc_list(VvClient *client, VvListing listing, const VvSourceRelation *of,
                        VarveError *error) {
    const VvEntry *entry = (const VvEntry *)of;
    if (!is_offered(client->handle, listing)) {
        return vv_answer_new();
    }
    SQLHSTMT statement = vv_odbc_begin_statement(client, error);
    if (statement == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) given = vv_answer_new();
    const bool done = SQL_SUCCEEDED(call(statement, listing, entry))
                          ? vv_odbc_read_answer(client, statement, given, error)
                          : vv_odbc_fail(client, VV_ASKING, statement, error);
    vv_odbc_end_statement(client, statement);
    if (!done) {
        return NULL;
    }
    GPtrArray *rows = vv_answer_new();
    if (listing == VV_LIST_RELATIONS) {
        add_relations(rows, given);
    } else if (listing == VV_LIST_KEYS) {
        add_key(rows, entry, given);
    } else {
        add_references(rows, entry, given);
    }
    return rows;
}

#endif
