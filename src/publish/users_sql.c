#include "publish/users_sql.h"

VarveRows *vv_users_sql_probe(const VvSql *sql, VvStatement name) {
    g_autofree char *query = vv_sql_render(sql, name);
    return query != NULL ? vv_engine_fetch_untrusted(sql->engine, query, sql->error) : NULL;
}

/* A server looks up names even in an unused WITH query, so it has a statement that only parses. */
static VarveRows *parse_on_server(const VvSql *sql, VvStatement name) {
    g_autofree char *query = vv_sql_render(sql, name);
    if (query == NULL) {
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    vv_scope_text(scope, "query_text", query);
    g_autofree char *statement =
        vv_sql_render(&(VvSql){sql->engine, scope, sql->error}, SQL(exposed, parse_only));
    return statement != NULL
               ? vv_rows_detach(vv_engine_fetch(sql->engine, statement, sql->error), sql->error)
               : NULL;
}

bool vv_users_sql_parse(const VvSql *sql, VvStatement name) {
    g_autoptr(VarveRows) rows = vv_engine_dialect(sql->engine)->is_embedded
                                    ? vv_users_sql_probe(sql, name)
                                    : parse_on_server(sql, name);
    return rows != NULL;
}
