/* Lets a user's SQL through only if it is one query. */
#include "engine/duckdb/connection.h"

enum { PROBLEM_KIND, PROBLEM, STATEMENT_COUNT };

/* EXPLAIN ANALYZE runs what follows it, so that is the part to check. */
static char *without_explain(const char *sql) {
    g_autoptr(GRegex) explain = g_regex_new("^\\s*EXPLAIN\\s+(ANALY[SZ]E\\s+)?(?=[a-z])",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(explain, sql, -1, 0, "", 0, NULL);
}

static VvOk check_is_query(VvDuck *duck, const char *sql, VarveError *error) {
    if (!g_utf8_validate(sql, -1, NULL)) {
        return vv_fail(error, VARVE_USAGE, "the query is not valid UTF-8");
    }
    g_autofree char *query = without_explain(sql);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "query", query);
    g_autoptr(VarveRows) parsed =
        vv_duck_template_row(duck, SQL(engine, parse_query), scope, error);
    if (parsed == NULL) {
        return false;
    }
    const char *problem_kind = varve_rows_text(parsed, PROBLEM_KIND, NULL);
    if (g_strcmp0(problem_kind, "parser") == 0) {
        return vv_fail(error, VARVE_USAGE, "cannot read the query: %s",
                       varve_rows_text(parsed, PROBLEM, NULL));
    }
    if (problem_kind != NULL || vv_rows_int(parsed, STATEMENT_COUNT) != 1) {
        vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
        return vv_hint(error, "use SELECT, DESCRIBE or EXPLAIN; history changes through `load`");
    }
    return true;
}

VarveRows *vv_duck_fetch_untrusted(VvDuck *duck, const char *sql, VarveError *error) {
    if (!check_is_query(duck, sql, error)) {
        return NULL;
    }
    VarveRows *rows = vv_duck_fetch(duck, sql, error);
    if (rows == NULL && (g_str_has_prefix(error->message, "Binder Error") ||
                         g_str_has_prefix(error->message, "Catalog Error") ||
                         g_str_has_prefix(error->message, "Parser Error"))) {
        error->status = VARVE_USAGE;
    }
    return rows;
}
