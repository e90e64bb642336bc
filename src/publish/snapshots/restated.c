/* How a snapshot's table differs from its restated form, and which loads made it so. */
#include "base/text.h"
#include "publish/snapshots/parts.h"

/* The columns of restated/summary. */
enum { ADDED, REMOVED, CHANGED };

typedef struct {
    VvSql sql;
    const VvModel *model;
    const VvPart *part;
    bool goes_by_row; /* so the versions that no load has touched can be left out */
    VarveRows *shape;
    GPtrArray *names, *key; /* borrowed from the shape or the model */
} Comparison;

static void comparison_clear(Comparison *comparison) {
    g_clear_pointer(&comparison->sql.scope, vv_scope_free);
    g_clear_pointer(&comparison->names, g_ptr_array_unref);
    g_clear_pointer(&comparison->key, g_ptr_array_unref);
    g_clear_pointer(&comparison->shape, varve_rows_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static void list_columns(const Comparison *comparison) {
    VvScope *scope = comparison->sql.scope;
    g_autofree char *old_prefix = vv_old_prefix(comparison->names);
    vv_scope_list(scope, "key");
    for (guint i = 0; i < comparison->names->len; i++) {
        const char *name = comparison->names->pdata[i];
        g_autofree char *old_name = g_strconcat(old_prefix, name, NULL);
        g_autofree char *old_column = g_strdup_printf("o%u", i + 1);
        VvScope *item = vv_shape_add_column(scope, "cells", comparison->shape, i, true);
        vv_scope_name(item, "name", name);
        vv_scope_text(item, "label", name);
        vv_scope_flag(item, "ends_group", (i + 1) % VV_GROUP_COLUMNS == 0);
        vv_scope_name(item, "old_name", old_name);
        vv_scope_name(item, "old_column", old_column);
        if (vv_names_find(comparison->key, name) >= 0) {
            vv_shape_add_column(scope, "key", comparison->shape, i, true);
        }
    }
}

static VvOk describe(Comparison *comparison) {
    const VvSql *sql = &comparison->sql;
    const VvPart *part = comparison->part;
    g_autofree char *query = vv_part_query(sql->engine, comparison->model, part, sql->error);
    comparison->shape = query != NULL ? vv_query_describe(sql->engine, query, sql->error) : NULL;
    if (comparison->shape == NULL) {
        return false;
    }
    comparison->names = vv_shape_names(comparison->shape);
    comparison->key = vv_part_key(comparison->model, part, comparison->shape);
    comparison->goes_by_row =
        part->reading.structure == 0 || vv_contract_goes_by_row(comparison->model, &part->reading);
    list_columns(comparison);
    return true;
}

static VvOk define_side(const Comparison *comparison, const char *key, VvLoadSpan loads,
                        int64_t known_at) {
    const VvSql *sql = &comparison->sql;
    VvPart part = *comparison->part;
    part.reading.rows_known_at = known_at;
    part.reading.moved = comparison->goes_by_row ? loads : (VvLoadSpan){0};
    g_autofree char *query = vv_part_query(sql->engine, comparison->model, &part, sql->error);
    if (query != NULL) {
        vv_scope_sql(sql->scope, key, query);
    }
    return query != NULL;
}

static VvOk define_sides(const Comparison *comparison, VvLoadSpan loads) {
    return define_side(comparison, "before", loads, loads.early) &&
           define_side(comparison, "after", loads, loads.late);
}

static VarveRows *count_changes(const Comparison *comparison, VvLoadSpan loads) {
    return define_sides(comparison, loads) ? vv_query_row(&comparison->sql, SQL(restated, summary))
                                           : NULL;
}

static VarveRows *list_changes(const Comparison *comparison, VvLoadSpan loads, VvOptions options) {
    const VvSql *sql = &comparison->sql;
    const VvArgument with_old = VV_FLAG("with_old", vv_option_flag(options, VV_OPT_WITH_OLD));
    g_autofree char *query = define_sides(comparison, loads)
                                 ? vv_sql_render(sql, SQL(restated, changes, with_old))
                                 : NULL;
    g_autoptr(GPtrArray) order = vv_order_by_key(comparison->key, comparison->names);
    return query != NULL ? vv_page_rows(sql->engine, query, order, options, sql->error) : NULL;
}

/* The loads since the snapshot that touched a stored row of its time, the latest first. */
static VarveRows *find_suspects(const Comparison *comparison) {
    const VvSql *sql = &comparison->sql;
    g_autoptr(GPtrArray) sources = vv_part_sources(comparison->model, comparison->part);
    vv_scope_list(sql->scope, "sources");
    for (guint i = 0; i < sources->len; i++) {
        if (vv_storage_exists(sources->pdata[i])) {
            vv_scope_sql(vv_scope_item(sql->scope, "sources"), "versions",
                         vv_storage_table(sources->pdata[i], "versions").sql);
        }
    }
    return vv_sql_all(sql, SQL(restated, suspects, VV_TIME("at", comparison->part->reading.at),
                               VV_INT("known_at", comparison->part->reading.known_at)));
}

/* Those of restated/suspects that users see. The next has the load that it follows on. */
enum { SUSPECT_COLUMNS = 6, CAUSE_COLUMNS = SUSPECT_COLUMNS + 3 };

static VarveRows *new_causes(const VarveRows *suspects) {
    static const char *const COUNTS[] = {"added", "changed", "removed"};
    VarveRows *causes = vv_rows_in_memory();
    for (size_t i = 0; i < SUSPECT_COLUMNS; i++) {
        vv_rows_add_column(causes, varve_rows_name(suspects, i), vv_rows_full_type(suspects, i));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        vv_rows_add_column(causes, COUNTS[i], (VvType){.kind = VARVE_INTEGER});
    }
    return causes;
}

static void add_cause(VarveRows *causes, const VarveRows *suspect, const VarveRows *counts) {
    const char *cells[CAUSE_COLUMNS] = {[SUSPECT_COLUMNS] = varve_rows_text(counts, ADDED, NULL),
                                        varve_rows_text(counts, CHANGED, NULL),
                                        varve_rows_text(counts, REMOVED, NULL)};
    for (size_t i = 0; i < SUSPECT_COLUMNS; i++) {
        cells[i] = varve_rows_text(suspect, i, NULL);
    }
    vv_rows_add(causes, cells);
}

/* A suspect may have changed only what the rules leave out, so each is tried. */
static VarveRows *list_causes(const Comparison *comparison, int64_t wanted) {
    g_autoptr(VarveRows) suspects = find_suspects(comparison);
    g_autoptr(VarveRows) causes = suspects != NULL ? new_causes(suspects) : NULL;
    while (wanted > 0 && vv_rows_next(suspects, comparison->sql.error)) {
        const VvLoadSpan loads = {vv_rows_int(suspects, SUSPECT_COLUMNS), vv_rows_int(suspects, 0)};
        g_autoptr(VarveRows) counts = count_changes(comparison, loads);
        if (counts == NULL) {
            return NULL;
        }
        if (vv_rows_int(counts, ADDED) + vv_rows_int(counts, REMOVED) +
                vv_rows_int(counts, CHANGED) >
            0) {
            add_cause(causes, suspects, counts);
            wanted--;
        }
    }
    return g_steal_pointer(&causes);
}

static VarveRows *answer(const Comparison *comparison, VvOptions options) {
    const VvLoadSpan since = {comparison->part->reading.known_at, VV_KNOWN_NOW};
    if (vv_option_flag(options, VV_OPT_BY_LOAD)) {
        return list_causes(comparison, vv_option_integer(options, VV_OPT_LIMIT, INT64_MAX));
    }
    if (!vv_option_flag(options, VV_OPT_SUMMARY)) {
        return list_changes(comparison, since, options);
    }
    g_autoptr(VarveRows) counts = count_changes(comparison, since);
    return counts != NULL ? vv_summary_rows(counts, comparison->names) : NULL;
}

VarveRows *vv_snapshot_changes(VvEngine *engine, const VvModel *model, int64_t id,
                               const char *table, VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, id, error);
    g_auto(Comparison) comparison = {
        .sql = {engine, vv_scope_new(NULL), error},
        .model = model,
        .part = parts != NULL ? vv_parts_need(parts, id, table, error) : NULL,
    };
    return comparison.part != NULL && describe(&comparison) ? answer(&comparison, options) : NULL;
}
