#include "engine/trino/transaction_words.h"

#include <string.h>

#include "base/sql/scope.h"

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (g_str_has_prefix(at, "--")) {
            at += strcspn(at, "\r\n");
        } else if (g_str_has_prefix(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end != NULL ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

/* The end of the word, quoted name, string or sign that starts at `at`. */
static const char *token_end(const char *at) {
    if (*at == '"' || *at == '\'') {
        char quote = *at;
        while (*at == quote) { /* a doubled quote goes on */
            const char *close = strchr(at + 1, quote);
            at = close != NULL ? close + 1 : at + strlen(at);
        }
        return at;
    }
    if (!is_word_character(*at)) {
        return *at == '\0' ? at : at + 1;
    }
    while (is_word_character(*at)) {
        at++;
    }
    return at;
}

/* Steps over `words`, which have spaces between them, if all of them come next. */
static bool take(const char **cursor, const char *words) {
    const char *at = *cursor;
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        at = skip_blanks(at);
        if (token_end(at) - at != (ptrdiff_t)length ||
            g_ascii_strncasecmp(at, words, length) != 0) {
            return false;
        }
        at += length;
        words += length + (words[length] == ' ');
    }
    *cursor = at;
    return true;
}

static char *take_name(const char **cursor) {
    const char *start = skip_blanks(*cursor);
    const char *end = token_end(start);
    bool is_quoted = *start == '"' && end - start >= 2;
    if (!is_quoted && !is_word_character(*start)) {
        return NULL;
    }
    *cursor = end;
    g_autoptr(GString) name = g_string_new_len(start + is_quoted, end - start - 2L * is_quoted);
    g_string_replace(name, "\"\"", "\"", 0);
    return g_utf8_validate(name->str, -1, NULL) ? g_utf8_strdown(name->str, -1)
                                                : g_strdup(name->str);
}

/* False unless the name has exactly two parts. */
static bool take_qualified(const char **cursor, char **schema, char **name) {
    *schema = take_name(cursor);
    *name = *schema != NULL && take(cursor, ".") ? take_name(cursor) : NULL;
    return *name != NULL && *skip_blanks(*cursor) != '.';
}

static VvTxVerb take_verb(const char **cursor) {
    static const struct {
        const char *words;
        VvTxVerb verb;
    } openings[] = {
        {"SELECT", VV_TX_READ},
        {"WITH", VV_TX_READ},
        {"VALUES", VV_TX_READ},
        {"(", VV_TX_READ},
        {"SHOW", VV_TX_DESCRIBE},
        {"DESCRIBE", VV_TX_DESCRIBE},
        {"PREPARE", VV_TX_READ},
        {"EXPLAIN ANALYZE", VV_TX_UNKNOWN},
        {"EXPLAIN", VV_TX_READ},
        {"CREATE SCHEMA", VV_TX_CREATE_SCHEMA},
        {"DROP SCHEMA", VV_TX_DROP_SCHEMA},
        {"CREATE TABLE", VV_TX_CREATE_TABLE},
        {"CREATE OR REPLACE TABLE", VV_TX_REPLACE_TABLE},
        {"DROP TABLE", VV_TX_DROP_TABLE},
        {"ALTER TABLE", VV_TX_ADD_COLUMN},
        {"INSERT INTO", VV_TX_CHANGE_ROWS},
        {"UPDATE", VV_TX_CHANGE_ROWS},
        {"DELETE FROM", VV_TX_CHANGE_ROWS},
        {"MERGE INTO", VV_TX_CHANGE_ROWS},
        {"CREATE VIEW", VV_TX_CREATE_VIEW},
        {"CREATE OR REPLACE VIEW", VV_TX_CREATE_VIEW},
        {"DROP VIEW", VV_TX_CHANGE_VIEW},
        {"COMMENT ON VIEW", VV_TX_CHANGE_VIEW},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (take(cursor, openings[i].words)) {
            return openings[i].verb;
        }
    }
    return VV_TX_UNKNOWN;
}

static VvTxVerb read_added_column(const char *at, VvTxStatement *statement) {
    if (take(&at, "ADD COLUMN")) {
        take(&at, "IF NOT EXISTS");
        statement->column = take_name(&at);
    }
    return statement->column != NULL ? VV_TX_ADD_COLUMN : VV_TX_UNKNOWN;
}

static VvTxVerb read_target(const char *at, VvTxVerb verb, VvTxStatement *statement) {
    if (!take(&at, "IF EXISTS")) {
        take(&at, "IF NOT EXISTS");
    }
    if (verb == VV_TX_CREATE_SCHEMA || verb == VV_TX_DROP_SCHEMA) {
        statement->schema = take_name(&at);
        bool is_plain = statement->schema != NULL && !take(&at, ".") && !take(&at, "CASCADE");
        return is_plain ? verb : VV_TX_UNKNOWN;
    }
    if (!take_qualified(&at, &statement->schema, &statement->name)) {
        return VV_TX_UNKNOWN;
    }
    return verb == VV_TX_ADD_COLUMN ? read_added_column(at, statement) : verb;
}

VvTxStatement *vv_tx_statement_read(const char *sql) {
    VvTxStatement *statement = g_new0(VvTxStatement, 1);
    VvTxVerb verb = take_verb(&sql);
    bool has_target = verb != VV_TX_READ && verb != VV_TX_DESCRIBE && verb != VV_TX_UNKNOWN;
    statement->verb = has_target ? read_target(sql, verb, statement) : verb;
    return statement;
}

void vv_tx_statement_free(VvTxStatement *statement) {
    g_free(statement->schema);
    g_free(statement->name);
    g_free(statement->column);
    g_free(statement);
}

char *vv_tx_rename(const char *sql, VvTxRenamer *renamer, void *context) {
    GString *result = g_string_new(NULL);
    const char *copied = sql;
    bool follows_dot = false;
    for (const char *at = skip_blanks(sql); *at != '\0';) {
        const char *end = at;
        g_autofree char *schema = NULL;
        g_autofree char *name = NULL;
        g_autofree char *other = !follows_dot && take_qualified(&end, &schema, &name)
                                     ? renamer(schema, name, context)
                                     : NULL;
        if (other != NULL) {
            g_string_append_len(result, copied, at - copied);
            g_string_append(result, other);
            copied = end;
        }
        follows_dot = *at == '.';
        at = skip_blanks(other != NULL ? end : token_end(at));
    }
    g_string_append(result, copied);
    return g_string_free(result, false);
}

char *vv_tx_qualified(const char *schema, const char *name) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_qualified(scope, "object", schema, name);
    return g_strdup(vv_scope_find(scope, "object")->sql);
}
