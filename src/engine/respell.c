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

/* The end of the qualified name or the bracketed expression at `start`; `start` if it has neither.
 */
static const char *skip_operand(const char *start) {
    VvToken token = vv_sql_token(start, VV_SYNTAX_STANDARD);
    if (token.kind == VV_TOKEN_WORD && *vv_token_end(token) == '.') {
        return vv_token_end(vv_sql_token(vv_token_end(token) + 1, VV_SYNTAX_STANDARD));
    }
    for (int depth = 0; token.kind != VV_TOKEN_END && (depth > 0 || *token.start == '(');
         token = vv_sql_token(vv_token_end(token), VV_SYNTAX_STANDARD)) {
        depth += (*token.start == '(') - (*token.start == ')');
        if (depth == 0) {
            return vv_token_end(token);
        }
    }
    return start;
}

/* Appends what stands for a comparison by IS [NOT] DISTINCT FROM at the cursor, and moves past it.
 * Returns false if no such comparison begins there. */
static bool take_distinction(const VvDialect *dialect, const char **cursor, GString *text) {
    const char *left_end = skip_operand(*cursor);
    const char *rest = left_end;
    const bool is_negated = vv_sql_take(&rest, "IS NOT DISTINCT FROM", VV_SYNTAX_STANDARD);
    if (left_end == *cursor ||
        (!is_negated && !vv_sql_take(&rest, "IS DISTINCT FROM", VV_SYNTAX_STANDARD))) {
        return false;
    }
    rest = vv_sql_code(rest, VV_SYNTAX_STANDARD).start;
    g_autofree char *left = g_strndup(*cursor, (size_t)(left_end - *cursor));
    g_autofree char *right = g_strndup(rest, (size_t)(skip_operand(rest) - rest));
    const VvStatement differs = SQL(script, differs, VV_FLAG("is_negated", is_negated),
                                    VV_SQL("left", left), VV_SQL("right", right));
    g_autofree char *test =
        *right != '\0' ? vv_template_render(dialect->script.name, differs, NULL, &(VarveError){0})
                       : NULL;
    if (test != NULL) {
        g_string_append(text, g_strchomp(test));
        *cursor = rest + strlen(right);
    }
    return test != NULL;
}

/* The same for a literal that follows its type. */
static bool take_typed_literal(const char **cursor, GString *text) {
    const char *rest = *cursor;
    const bool is_date = vv_sql_take(&rest, "DATE", VV_SYNTAX_STANDARD);
    if (!is_date && !vv_sql_take(&rest, "TIMESTAMP", VV_SYNTAX_STANDARD)) {
        return false;
    }
    const VvToken literal = vv_sql_code(rest, VV_SYNTAX_STANDARD);
    if (literal.kind == VV_TOKEN_STRING) {
        g_string_append_printf(text, "CAST(%.*s AS %s)", (int)literal.length, literal.start,
                               is_date ? "DATE" : "TIMESTAMP(6)");
        *cursor = vv_token_end(literal);
    }
    return literal.kind == VV_TOKEN_STRING;
}

/* Says in plainer standard SQL what takes more than another word. */
static char *rephrase(const VvDialect *dialect, const char *code) {
    GString *text = g_string_new("");
    for (const char *next = code; *next != '\0';) {
        const VvToken token = vv_sql_token(next, VV_SYNTAX_STANDARD);
        if (token.kind != VV_TOKEN_WORD ||
            !(take_distinction(dialect, &next, text) || take_typed_literal(&next, text))) {
            g_string_append_len(text, token.start, (gssize)token.length);
            next = vv_token_end(token);
        }
    }
    return g_string_free(text, FALSE);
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
        g_autofree char *plain = rephrase(dialect, code);
        append_respelled(text, plain);
    } else {
        g_string_append(text, code);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
