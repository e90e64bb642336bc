/* Lets a user's SQL through only if it is one query. Trino takes one statement at a time, and its
 * grammar has no write inside a query, so the first words decide. */
#include "engine/trino/client.h"

/* Space and comments, as Trino's lexer reads them. */
#define GAP "(?>\\s|--[^\\r\\n]*|/\\*.*?\\*/)*+"
/* EXPLAIN ANALYZE runs what follows it. */
#define EXPLAIN "EXPLAIN\\b" GAP "(?:ANALYZE\\b" GAP "(?:VERBOSE\\b" GAP ")?)?"
#define QUERY "(?:\\(|(?:SELECT|WITH|TABLE|VALUES|SHOW|DESC|DESCRIBE)\\b)"

VarveRows *vv_trino_fetch_untrusted(VvTrino *trino, const char *sql, VarveError *error) {
    if (!g_regex_match_simple("^" GAP "(?:" EXPLAIN ")?" QUERY, sql,
                              G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0)) {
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
