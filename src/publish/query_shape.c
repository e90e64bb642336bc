#include "publish/query_shape.h"

static VarveRows *try_all(const VvSql *sql, VvStatement name) {
    g_autofree char *text = vv_sql_render(sql, name);
    return text != NULL ? vv_rows_detach(vv_engine_fetch_untrusted(sql->engine, text, sql->error),
                                         sql->error)
                        : NULL;
}

VarveRows *vv_describe_query(VvEngine *engine, const char *query, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    return try_all(&(VvSql){engine, scope, error}, SQL(contracts, describe));
}

VvScope *vv_list_shape_column(VvScope *scope, const char *list, const VarveRows *shape,
                              size_t column) {
    static const char *const FLAGS[] = {[VARVE_TEXT] = "is_text",
                                        [VARVE_INTEGER] = "is_integer",
                                        [VARVE_DECIMAL] = "is_decimal",
                                        [VARVE_DOUBLE] = "is_double",
                                        [VARVE_BOOLEAN] = "is_boolean",
                                        [VARVE_DATE] = "is_date",
                                        [VARVE_TIMESTAMP] = "is_timestamp",
                                        [VARVE_BINARY] = "is_binary",
                                        [VARVE_JSON] = "is_json"};
    VvScope *item = vv_scope_item(scope, list);
    vv_scope_name(item, "name", varve_rows_name(shape, column));
    for (size_t kind = 0; kind < G_N_ELEMENTS(FLAGS); kind++) {
        vv_scope_flag(item, FLAGS[kind], varve_rows_type(shape, column) == kind);
    }
    return item;
}

void vv_list_shape(VvScope *scope, const char *list, const VarveRows *shape) {
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        vv_list_shape_column(scope, list, shape, i);
    }
}

VarveRows *vv_try_row(const VvSql *sql, VvStatement name) {
    g_autoptr(VarveRows) rows = try_all(sql, name);
    if (rows != NULL && !varve_rows_next(rows, sql->error)) {
        vv_fail(sql->error, VARVE_FAILURE, "in %s: the query gave no row", name.name);
        return NULL;
    }
    return g_steal_pointer(&rows);
}
