#include "engine/trino/transaction/statement.h"

static VvToken next_token(const char *at) {
    return vv_sql_code(at, VV_SYNTAX_STANDARD);
}

static bool take(const char **cursor, const char *words) {
    return vv_sql_take(cursor, words, VV_SYNTAX_STANDARD);
}

static char *take_name(const char **cursor) {
    const VvToken token = next_token(*cursor);
    g_autofree char *name = vv_token_name(token);
    if (name == NULL) {
        return NULL;
    }
    *cursor = vv_token_end(token);
    return g_utf8_validate(name, -1, NULL) ? g_utf8_strdown(name, -1) : g_steal_pointer(&name);
}

/* False unless the name has exactly two parts. */
static bool take_qualified(const char **cursor, char **schema, char **name) {
    *schema = take_name(cursor);
    *name = *schema != NULL && take(cursor, ".") ? take_name(cursor) : NULL;
    return *name != NULL && *next_token(*cursor).start != '.';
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
    for (VvToken token = next_token(sql); token.kind != VV_TOKEN_END;) {
        const char *end = token.start;
        g_autofree char *schema = NULL;
        g_autofree char *name = NULL;
        g_autofree char *other = !follows_dot && take_qualified(&end, &schema, &name)
                                     ? renamer(schema, name, context)
                                     : NULL;
        if (other != NULL) {
            g_string_append_len(result, copied, token.start - copied);
            g_string_append(result, other);
            copied = end;
        }
        follows_dot = *token.start == '.';
        token = next_token(other != NULL ? end : vv_token_end(token));
    }
    g_string_append(result, copied);
    return g_string_free(result, false);
}
