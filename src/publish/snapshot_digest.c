/* The digest of a query's result. */
#include "publish/snapshot_parts.h"

static void list_cells(VvScope *scope, const VarveRows *shape) {
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        const VvType type = vv_rows_full_type(shape, i);
        g_autofree char *cell = g_strdup_printf("c%zu", i + 1);
        VvScope *item = vv_scope_item(scope, "cells");
        vv_scope_name(item, "cell", cell);
        /* A decimal's text shows its scale, and more precision alters no value. */
        vv_scope_text(item, "kind",
                      type.kind == VARVE_DECIMAL ? "decimal" : vv_type_text(type).text);
    }
}

bool vv_query_digest(VvEngine *engine, const char *query, VvDigest *digest, VarveError *error) {
    g_autoptr(VarveRows) shape = vv_describe_query(engine, query, error);
    if (shape == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    list_cells(scope, shape);
    g_autoptr(VarveRows) sums = vv_sql_row(&(VvSql){engine, scope, error}, "snapshots/digest");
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
