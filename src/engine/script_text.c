/* Changes to rendered SQL. Comments, literals and quoted names keep their text. */
#include <string.h>

#include "command/sql/steps.h"

static const char WORD[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_";

static size_t quoted_length(const char *sql) {
    size_t length = 1;
    while (sql[length] != '\0' && (sql[length] != *sql || sql[length + 1] == *sql)) {
        length += sql[length] == *sql ? 2 : 1;
    }
    return length + (sql[length] != '\0');
}

size_t vv_script_token(const char *sql) {
    if (*sql == '\'' || *sql == '"') {
        return quoted_length(sql);
    }
    if (g_str_has_prefix(sql, "--")) {
        return strcspn(sql, "\n");
    }
    return g_str_has_prefix(sql, "||") ? 2 : MAX(strspn(sql, WORD), 1);
}

static const char *skip_comments(const char *sql) {
    while (*sql == '\n' || g_str_has_prefix(sql, "--")) {
        sql += vv_script_token(sql);
    }
    return sql;
}

/* The name at the start of `sql`, as the inside of a literal. */
static char *name_as_text(const char *sql) {
    size_t length = 0;
    while (sql[length] != '\0' && !g_ascii_isspace(sql[length])) {
        length += vv_script_token(sql + length);
    }
    GString *text = g_string_new_len(sql, (gssize)length);
    g_string_replace(text, "'", "''", 0);
    return g_string_free(text, FALSE);
}

static char *unless_table_exists(const char *rest) {
    g_autofree char *name = name_as_text(rest);
    return g_strdup_printf("IF OBJECT_ID('%s') IS NULL\nCREATE TABLE ", name);
}

/* CREATE SCHEMA must be a batch of its own. */
static char *unless_schema_exists(const char *rest) {
    g_autofree char *name = name_as_text(rest);
    return g_strdup_printf(
        "IF SCHEMA_ID(PARSENAME('%s', 1)) IS NULL\n    EXEC sp_executesql 'CREATE SCHEMA %s'", name,
        name);
}

char *vv_script_repeatable(const VvScriptDialect *dialect, const char *statement) {
    static const struct {
        const char *plain, *repeatable, *tsql;
    } OPENINGS[] = {
        {"CREATE TABLE ", "CREATE TABLE IF NOT EXISTS ", NULL},
        {"CREATE INDEX ", "CREATE INDEX IF NOT EXISTS ", "CREATE INDEX "},
        {"CREATE UNIQUE INDEX ", "CREATE UNIQUE INDEX IF NOT EXISTS ", "CREATE UNIQUE INDEX "},
        {"CREATE SEQUENCE ", "CREATE SEQUENCE IF NOT EXISTS ", "CREATE SEQUENCE "},
        {"CREATE VIEW ", "CREATE OR REPLACE VIEW ", "CREATE OR ALTER VIEW "},
        {"CREATE MACRO ", "CREATE OR REPLACE MACRO ", "CREATE MACRO "},
        {"CREATE FUNCTION ", "CREATE OR REPLACE FUNCTION ", "CREATE OR ALTER FUNCTION "},
    };
    static const char SCHEMA[] = "CREATE SCHEMA IF NOT EXISTS ";
    const char *code = skip_comments(statement);
    if (dialect->is_tsql && g_str_has_prefix(code, SCHEMA)) {
        return unless_schema_exists(code + strlen(SCHEMA));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++) {
        if (!g_str_has_prefix(code, OPENINGS[i].plain)) {
            continue;
        }
        const char *rest = code + strlen(OPENINGS[i].plain);
        if (g_str_has_prefix(rest, "IF NOT EXISTS ")) {
            break;
        }
        const char *known = dialect->is_tsql ? OPENINGS[i].tsql : OPENINGS[i].repeatable;
        g_autofree char *opening = known != NULL ? g_strdup(known) : unless_table_exists(rest);
        return g_strdup_printf("%.*s%s%s", (int)(code - statement), statement, opening, rest);
    }
    return g_strdup(statement);
}

static const char *tsql_word(const char *word, char next, bool defines_columns) {
    static const char *const WORDS[][2] = {
        {"TIMESTAMP", "DATETIME2"},
        {"BOOLEAN", "BIT"},
        {"TRUE", "CAST(1 AS BIT)"},
        {"FALSE", "CAST(0 AS BIT)"},
        {"||", "+"},
        {"_t", "@_t"},
        {"_t1", "@_t1"},
        {"_t2", "@_t2"},
    };
    if (g_str_equal(word, "VARCHAR") && next != '(') {
        /* Under the usual collations, keys that differ only in case would be one key. */
        return defines_columns ? "NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2" : "NVARCHAR(MAX)";
    }
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        if (g_str_equal(word, WORDS[i][0])) {
            return WORDS[i][1];
        }
    }
    return word;
}

char *vv_script_respell_tsql(const char *statement) {
    const bool defines_columns = g_str_has_prefix(skip_comments(statement), "IF OBJECT_ID(");
    GString *text = g_string_new("");
    for (const char *next = statement; *next != '\0';) {
        g_autofree char *token = g_strndup(next, vv_script_token(next));
        next += strlen(token);
        g_string_append(text, *token == '\'' ? "N" : "");
        g_string_append(text, tsql_word(token, *next, defines_columns));
    }
    return g_string_free(text, FALSE);
}
