/* Lets a user's SQL through only if it is one query. Trino takes one statement at a time, and its
 * grammar has no write inside a query, so the first words decide. */
#include "base/sql/lexer.h"
#include "engine/trino/client.h"

static bool is_query(const char *sql) {
    static const char *const OPENINGS[] = {"(",      "SELECT", "WITH", "TABLE",
                                           "VALUES", "SHOW",   "DESC", "DESCRIBE"};
    /* EXPLAIN ANALYZE runs what follows it. */
    if (vv_sql_take(&sql, "EXPLAIN", VV_SYNTAX_STANDARD) &&
        vv_sql_take(&sql, "ANALYZE", VV_SYNTAX_STANDARD)) {
        vv_sql_take(&sql, "VERBOSE", VV_SYNTAX_STANDARD);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++) {
        if (vv_sql_take(&sql, OPENINGS[i], VV_SYNTAX_STANDARD)) {
            return true;
        }
    }
    return false;
}

VarveRows *vv_trino_fetch_untrusted(VvTrino *trino, const char *sql, VarveError *error) {
    if (!is_query(sql)) {
        vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
        vv_hint(error, "use SELECT, DESCRIBE or EXPLAIN; history changes through `load`");
        return NULL;
    }
    VarveRows *rows = vv_trino_fetch(trino, sql, error);
    /* What Trino cannot parse or bind, it reports with a position. */
    if (rows == NULL && g_str_has_prefix(error->message, "Trino: line ")) {
        error->status = VARVE_USAGE;
    }
    return rows;
}
