#include "engine/postgres/untrusted.h"

#include "base/sql/lexer.h"
#include "engine/postgres/values.h"

static bool is_users_mistake(const PGresult *result) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    return state != NULL && !g_str_equal(state, "42501") &&
           (g_str_has_prefix(state, "42") || g_str_has_prefix(state, "3F") ||
            g_str_has_prefix(state, "0A"));
}

bool vv_pg_refuse_statement(VarveError *error) {
    vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
    return vv_hint(error, "use SELECT or EXPLAIN; history changes through `load`");
}

PGresult *vv_pg_describe(VvPg *pg, const char *sql, VarveError *error) {
    if (!PQsendPrepare(pg->server, "", sql, 0, NULL) || !vv_pg_flush(pg, error)) {
        vv_pg_fail(pg, NULL, error);
        return NULL;
    }
    g_autoptr(PGresult) parsed = vv_pg_next_result(pg);
    PQclear(vv_pg_next_result(pg));
    if (PQresultStatus(parsed) == PGRES_COMMAND_OK) {
        return vv_pg_finish(pg, PQsendDescribePrepared(pg->server, ""), error);
    }
    vv_pg_fail(pg, parsed, error);
    const char *state = PQresultErrorField(parsed, PG_DIAG_SQLSTATE);
    if (g_strcmp0(PQresultErrorField(parsed, PG_DIAG_SOURCE_FUNCTION), "exec_parse_message") == 0 &&
        g_strcmp0(state, "42601") == 0) {
        vv_pg_refuse_statement(error);
    } else if (is_users_mistake(parsed) || (state != NULL && g_str_has_prefix(state, "22"))) {
        error->status = VARVE_USAGE;
    }
    return NULL;
}

/* Less the semicolons and comments at its end. */
static char *without_ending(const char *sql) {
    const char *end = sql;
    for (VvToken token = vv_sql_code(sql, VV_SYNTAX_EXTENDED); token.kind != VV_TOKEN_END;
         token = vv_sql_code(vv_token_end(token), VV_SYNTAX_EXTENDED)) {
        end = *token.start != ';' ? vv_token_end(token) : end;
    }
    return g_strndup(sql, (gsize)(end - sql));
}

static char *with_json(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    bool has_nested = false;
    for (int i = 0; i < PQnfields(shape); i++) {
        bool is_nested = false;
        VvScope *item = vv_scope_item(scope, "columns");
        vv_scope_int(item, "number", i);
        vv_scope_int(item, "type", PQftype(shape, i));
        if (!vv_pg_is_plain_type(PQftype(shape, i)) &&
            !vv_pg_ask(pg, SQL(engine, is_nested_type), item, &is_nested, error)) {
            return NULL;
        }
        vv_scope_flag(item, "is_nested", is_nested);
        has_nested |= is_nested;
    }
    if (!has_nested) {
        return g_strdup(sql);
    }
    g_autofree char *query = without_ending(sql);
    vv_scope_sql(scope, "query", query);
    return vv_template_render("postgres", SQL(engine, nested_as_json), scope, error);
}

char *vv_pg_runnable(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error) {
    if (PQnfields(shape) == 0) { /* such as COMMIT, SET and COPY */
        vv_pg_refuse_statement(error);
        return NULL;
    }
    if (PQnparams(shape) > 0) {
        vv_fail(error, VARVE_USAGE, "the query has a parameter, which nothing fills");
        return NULL;
    }
    return with_json(pg, sql, shape, error);
}
