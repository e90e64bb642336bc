/* The rows of one table of a snapshot: through its contract or as stored, and their digest. */
#include "base/text.h"
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "model/model.h"
#include "publish/snapshots/parts.h"

GPtrArray *vv_part_sources(const VvModel *model, const VvPart *part) {
    if (part->reading.structure > 0) {
        return vv_contract_sources(model, &part->reading);
    }
    GPtrArray *sources = g_ptr_array_new();
    g_ptr_array_add(sources, vv_model_table(model, part->reading.table));
    return sources;
}

/* From the registry, because `apply` adds and renames columns without taking a load number. */
static VvOk list_shown_columns(const VvSql *sql, const VvTable *table, int64_t snapshot) {
    g_autoptr(VarveRows) columns =
        vv_sql_all(sql, SQL(snapshots, columns, VV_INT("snapshot", snapshot)));
    while (vv_rows_next(columns, sql->error)) {
        VvScope *item = vv_scope_item(sql->scope, "shown");
        vv_scope_name(item, "name", varve_rows_text(columns, 0, NULL));
        const char *stored = varve_rows_text(columns, 1, NULL);
        vv_scope_name(item, "column", stored);
        if (vv_columns_find_stored(table->columns, stored) == NULL) {
            vv_scope_name(vv_scope_item(sql->scope, "columns"), "column", stored);
        }
    }
    return vv_rows_ok(columns);
}

static char *stored_query(VvEngine *engine, const VvModel *model, const VvPart *part,
                          bool is_ordered, VarveError *error) {
    const VvReading *reading = &part->reading;
    const VvTable *stored = vv_model_need_table(model, reading->table, error);
    if (stored == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_as_known(stored, reading->known_at, reading->known_at);
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    if (!list_shown_columns(&sql, table, part->snapshot) ||
        !vv_reading_define_rows(&sql, table, reading)) {
        return NULL;
    }
    const bool limits_entity = reading->entity != NULL && table->entity_column != NULL;
    const char *column = limits_entity ? vv_table_column(table, table->entity_column)->stored : "";
    return vv_sql_render(&sql,
                         SQL(snapshots, stored, VV_FLAG("limits_entity", limits_entity),
                             VV_NAME("entity_column", column), VV_TEXT("entity", reading->entity),
                             VV_FLAG("is_ordered", is_ordered)));
}

static void list_cells(const VvSql *sql, const VarveRows *shape) {
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        const VvType type = vv_rows_full_type(shape, i);
        VvScope *item = vv_shape_add_column(sql->scope, "cells", shape, i, true);
        vv_scope_sql(item, "type", vv_engine_type(sql->engine, type).text);
        /* A rule may give a shorter float, or a time with a zone or another precision. */
        vv_scope_flag(item, "widens", type.kind == VARVE_DOUBLE || type.kind == VARVE_TIMESTAMP);
        /* A decimal's text shows its scale, and more precision alters no value. A uuid counts as
         * the text that it prints as. */
        const VvType printed = {.kind = varve_rows_type(shape, i)};
        vv_scope_text(item, "kind",
                      type.kind == VARVE_DECIMAL ? "decimal" : vv_type_text(printed).text);
    }
}

VvOk vv_query_digest(VvEngine *engine, const char *query, VvDigest *digest, VarveError *error) {
    g_autoptr(VarveRows) shape = vv_query_describe(engine, query, error);
    if (shape == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    list_cells(&sql, shape);
    g_autoptr(VarveRows) sums = vv_query_row(&sql, SQL(snapshots, digest, VV_SQL("query", query)));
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

char *vv_part_query(VvEngine *engine, const VvModel *model, const VvPart *part, VarveError *error) {
    return part->reading.structure > 0
               ? vv_contract_answer_query(engine, model, &part->reading, error)
               : stored_query(engine, model, part, false, error);
}

VvOk vv_part_digest(VvEngine *engine, const VvModel *model, const VvPart *part, VvDigest *digest,
                    VarveError *error) {
    g_autofree char *query = vv_part_query(engine, model, part, error);
    return query != NULL && vv_query_digest(engine, query, digest, error);
}

bool vv_digest_equal(const VvDigest *a, const VvDigest *b) {
    return a->rows == b->rows && g_str_equal(a->hex, b->hex);
}

/* The names that the key had in the snapshot. */
static GPtrArray *key_names(const VvTable *table, const VarveRows *shape) {
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < table->key->len; i++) {
        const VvColumn *key = vv_table_column(table, table->key->pdata[i]);
        for (size_t column = 0; column < varve_rows_width(shape); column++) {
            if (vv_table_column(table, varve_rows_name(shape, column)) == key) {
                g_ptr_array_add(names, (char *)varve_rows_name(shape, column));
            }
        }
    }
    return names;
}

GPtrArray *vv_part_key(const VvModel *model, const VvPart *part, const VarveRows *shape) {
    const VvReading *reading = &part->reading;
    if (reading->structure > 0) {
        return vv_contract_key(model, reading);
    }
    g_autoptr(VvTable) table = vv_table_as_known(vv_model_table(model, reading->table),
                                                 reading->known_at, reading->known_at);
    return key_names(table, shape);
}

static VarveRows *page_stored(VvEngine *engine, const VvTable *table, const char *query,
                              VvOptions page, VarveError *error) {
    g_autoptr(VarveRows) shape = vv_query_describe(engine, query, error);
    g_autoptr(GPtrArray) order = shape != NULL ? key_names(table, shape) : NULL;
    return order != NULL ? vv_page_rows(engine, query, order, page, error) : NULL;
}

static VarveRows *show_part(VvEngine *engine, const VvModel *model, const VvPart *part,
                            VvOptions page, VarveError *error) {
    if (part->reading.structure > 0) {
        return vv_contract_rows(engine, model, &part->reading, page, error);
    }
    const bool is_paged = vv_options_first(page, vv_page_options) != VV_NO_OPTION;
    g_autofree char *query = stored_query(engine, model, part, !is_paged, error);
    if (query == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_as_known(vv_model_table(model, part->reading.table),
                                                 part->reading.known_at, part->reading.known_at);
    return vv_ask_mark_json(is_paged ? page_stored(engine, table, query, page, error)
                                     : vv_engine_fetch(engine, query, error),
                            table);
}

VarveRows *vv_snapshot_show(VvEngine *engine, const VvModel *model, int64_t id, const char *table,
                            VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, id, error);
    const VvPart *found = parts != NULL ? vv_parts_need(parts, id, table, error) : NULL;
    if (found == NULL) {
        return NULL;
    }
    VvPart part = *found;
    part.reading.rows_known_at = vv_option_flag(options, VV_OPT_RESTATED) ? VV_KNOWN_NOW : 0;
    return show_part(engine, model, &part, options, error);
}
