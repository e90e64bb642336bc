/* The digest of a query's result. */
#include "publish/snapshot_parts.h"

/* The first digests took DuckDB's own text of each value, which no other engine can give for a
 * double, for bytes or for a decimal without whole digits. Other values have kept their text. */
typedef enum { PORTABLE, AS_DUCKDB_CASTS } Spelling;

static void list_cells(const VvSql *sql, const VarveRows *shape, Spelling spelling) {
    vv_scope_flag(sql->scope, "as_cast", spelling == AS_DUCKDB_CASTS);
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        const VvType type = vv_rows_full_type(shape, i);
        g_autofree char *cell = g_strdup_printf("c%zu", i + 1);
        VvScope *item = vv_list_shape_column(sql->scope, "cells", shape, i);
        vv_scope_name(item, "column", cell);
        vv_scope_name(item, "name", cell);
        vv_scope_sql(item, "type", vv_engine_type(sql->engine, type).text);
        /* A rule may give a shorter float, or a time with a zone or another precision. */
        vv_scope_flag(item, "widens",
                      spelling == PORTABLE &&
                          (type.kind == VARVE_DOUBLE || type.kind == VARVE_TIMESTAMP));
        /* A decimal's text shows its scale, and more precision alters no value. */
        vv_scope_text(item, "kind",
                      type.kind == VARVE_DECIMAL ? "decimal" : vv_type_text(type).text);
    }
}

static bool compute(VvEngine *engine, const char *query, Spelling spelling, VvDigest *digest,
                    VarveError *error) {
    g_autoptr(VarveRows) shape = vv_describe_query(engine, query, error);
    if (shape == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_sql(scope, "query", query);
    list_cells(&sql, shape, spelling);
    g_autoptr(VarveRows) sums = vv_try_row(&sql, "snapshots/digest");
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

bool vv_query_digest(VvEngine *engine, const char *query, const VvDigest *registered,
                     VvDigest *digest, VarveError *error) {
    if (!compute(engine, query, PORTABLE, digest, error)) {
        return false;
    }
    const bool may_be_older = registered != NULL && vv_engine_dialect(engine)->is_embedded &&
                              registered->rows == digest->rows &&
                              !vv_digest_equal(registered, digest);
    return !may_be_older || compute(engine, query, AS_DUCKDB_CASTS, digest, error);
}

bool vv_digest_equal(const VvDigest *a, const VvDigest *b) {
    return a->rows == b->rows && g_str_equal(a->hex, b->hex);
}
