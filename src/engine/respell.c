#include "engine/respell.h"

#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/sql/sql.h"

/* The name, which may be qualified, at the start of `sql`. */
static char *name_at(const char *sql) {
    VvToken token = vv_sql_token(sql, VV_SYNTAX_STANDARD);
    while (token.kind != VV_TOKEN_SPACE && token.kind != VV_TOKEN_END) {
        token = vv_sql_token(vv_token_end(token), VV_SYNTAX_STANDARD);
    }
    return g_strndup(sql, (size_t)(token.start - sql));
}

/* For a dialect without IF NOT EXISTS. */
static char *guard_creation(const VvDialect *dialect, const char *code, VarveError *error) {
    const char *rest = code;
    const bool is_schema = vv_sql_take(&rest, "CREATE SCHEMA IF NOT EXISTS", VV_SYNTAX_STANDARD);
    if (!is_schema && (!vv_sql_take(&rest, "CREATE TABLE", VV_SYNTAX_STANDARD) ||
                       vv_sql_take(&rest, "IF NOT EXISTS", VV_SYNTAX_STANDARD))) {
        return g_strdup(code);
    }
    g_autofree char *name = name_at(vv_sql_code(rest, VV_SYNTAX_STANDARD).start);
    g_autofree char *create = g_strconcat("CREATE SCHEMA ", name, NULL);
    return vv_template_render(
        dialect->script.name,
        is_schema ? SQL(script, unless_schema, VV_TEXT("name", name), VV_TEXT("create", create))
                  : SQL(script, unless_table, VV_TEXT("name", name), VV_SQL("create", code)),
        NULL, error);
}

static char *make_repeatable(const VvDialect *dialect, const char *code, VarveError *error) {
    static const struct {
        const char *plain, *repeatable, *altering;
    } OPENINGS[] = {
        {"CREATE TABLE ", "CREATE TABLE IF NOT EXISTS ", NULL},
        {"CREATE INDEX ", "CREATE INDEX IF NOT EXISTS ", NULL},
        {"CREATE UNIQUE INDEX ", "CREATE UNIQUE INDEX IF NOT EXISTS ", NULL},
        {"CREATE SEQUENCE ", "CREATE SEQUENCE IF NOT EXISTS ", NULL},
        {"CREATE VIEW ", "CREATE OR REPLACE VIEW ", "CREATE OR ALTER VIEW "},
        {"CREATE MACRO ", "CREATE OR REPLACE MACRO ", NULL},
        {"CREATE FUNCTION ", "CREATE OR REPLACE FUNCTION ", "CREATE OR ALTER FUNCTION "},
    };
    const bool is_plain = dialect->script.has_if_not_exists;
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++) {
        const char *opening = is_plain ? OPENINGS[i].repeatable : OPENINGS[i].altering;
        if (opening != NULL && g_str_has_prefix(code, OPENINGS[i].plain)) {
            const char *rest = code + strlen(OPENINGS[i].plain);
            return g_str_has_prefix(rest, "IF NOT EXISTS ") ? g_strdup(code)
                                                            : g_strconcat(opening, rest, NULL);
        }
    }
    return is_plain ? g_strdup(code) : guard_creation(dialect, code, error);
}

static const char *respell_word(const char *word, char next, bool defines_columns) {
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

static void append_respelled(GString *text, const char *code) {
    const bool defines_columns = g_str_has_prefix(code, "IF OBJECT_ID(");
    for (const char *next = code; *next != '\0';) {
        g_autofree char *token = g_strndup(
            next, g_str_has_prefix(next, "||") ? 2 : vv_sql_token(next, VV_SYNTAX_STANDARD).length);
        next += strlen(token);
        g_string_append(text, *token == '\'' ? "N" : "");
        g_string_append(text, respell_word(token, *next, defines_columns));
    }
}

char *vv_respell(const VvDialect *dialect, const char *statement, bool repeatable,
                 VarveError *error) {
    const char *start = vv_sql_code(statement, VV_SYNTAX_STANDARD).start;
    g_autofree char *code = repeatable ? make_repeatable(dialect, start, error) : g_strdup(start);
    if (code == NULL) {
        return NULL;
    }
    GString *text = g_string_new_len(statement, start - statement);
    if (dialect->script.needs_respelling) {
        append_respelled(text, code);
    } else {
        g_string_append(text, code);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
