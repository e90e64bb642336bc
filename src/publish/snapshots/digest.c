/* The digest of a query's result. */
#include "publish/snapshots/parts.h"

static void list_cells(const VvSql *sql, const VarveRows *shape) {
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        const VvType type = vv_rows_full_type(shape, i);
        g_autofree char *cell = g_strdup_printf("c%zu", i + 1);
        VvScope *item = vv_list_shape_column(sql->scope, "cells", shape, i);
        vv_scope_name(item, "column", cell);
        vv_scope_name(item, "name", cell);
        vv_scope_sql(item, "type", vv_engine_type(sql->engine, type).text);
        /* A rule may give a shorter float, or a time with a zone or another precision. */
        vv_scope_flag(item, "widens", type.kind == VARVE_DOUBLE || type.kind == VARVE_TIMESTAMP);
        /* A decimal's text shows its scale, and more precision alters no value. */
        vv_scope_text(item, "kind",
                      type.kind == VARVE_DECIMAL ? "decimal" : vv_type_text(type).text);
    }
}

VvOk vv_query_digest(VvEngine *engine, const char *query, VvDigest *digest, VarveError *error) {
    g_autoptr(VarveRows) shape = vv_describe_query(engine, query, error);
    if (shape == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_sql(scope, "query", query);
    list_cells(&sql, shape);
    g_autoptr(VarveRows) sums = vv_try_row(&sql, SQL(snapshots, digest));
    if (sums == NULL) {
        return false;
    }
    g_autofree char *joined =
        g_strjoin(":", varve_rows_text(sums, 0, NULL), varve_rows_text(sums, 1, NULL),
                  varve_rows_text(sums, 2, NULL), NULL);
    g_autofree char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, joined, -1);
    digest->rows = vv_rows_int(sums, 0);
    g_strlcpy(digest->hex, hex, sizeof digest->hex);
    return true;
}

bool vv_digest_equal(const VvDigest *a, const VvDigest *b) {
    return a->rows == b->rows && g_str_equal(a->hex, b->hex);
}
