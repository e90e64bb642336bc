/* The rows of one table of a snapshot: through its contract, or from the stored table. */
#include <inttypes.h>

#include "base/text.h"
#include "history/ask/ask.h"
#include "history/ask/viewpoint.h"
#include "history/store/table_scope.h"
#include "model/former.h"
#include "publish/page.h"
#include "publish/query_shape.h"
#include "publish/snapshots/parts.h"

VvScope *vv_source_scope(const VvEngine *engine, const VvTable *table, const char *entity) {
    VvScope *scope = vv_table_scope(engine, table);
    const bool limits_entity = entity != NULL && table->entity_column != NULL;
    vv_scope_text(scope, "entity", entity);
    vv_scope_flag(scope, "limits_entity", limits_entity);
    if (limits_entity) {
        vv_scope_name(scope, "entity_column", vv_table_column(table, table->entity_column)->stored);
    }
    return scope;
}

GPtrArray *vv_part_sources(const VvModel *model, const VvPart *part) {
    if (part->reading.structure > 0) {
        return vv_contract_sources(model, &part->reading);
    }
    GPtrArray *sources = g_ptr_array_new();
    g_ptr_array_add(sources, vv_model_table(model, part->reading.table));
    return sources;
}

bool vv_reading_must_wait(VvEngine *engine, const VvModel *model, const VvReading *reading) {
    VarveError unused = {0};
    g_autoptr(VvPublished) published = vv_published_new(model, reading, &unused);
    if (published == NULL || vv_published_awaited_table(published) == NULL) {
        return false;
    }
    g_autofree char *query = vv_published_query(engine, published, VV_BUILD_BOUND, NULL, &unused);
    return query == NULL;
}

/* From the registry, because `apply` adds and renames columns without taking a load number. */
static VvOk list_shown_columns(const VvSql *sql, const VvTable *table, int64_t snapshot) {
    vv_scope_int(sql->scope, "snapshot", snapshot);
    g_autoptr(VarveRows) columns = vv_sql_all(sql, SQL(snapshots, columns));
    while (columns != NULL && varve_rows_next(columns, sql->error)) {
        VvScope *item = vv_scope_item(sql->scope, "shown");
        vv_scope_name(item, "name", varve_rows_text(columns, 0, NULL));
        const char *stored = varve_rows_text(columns, 1, NULL);
        vv_scope_name(item, "column", stored);
        if (vv_columns_find_stored(table->columns, stored) == NULL) {
            vv_scope_name(vv_scope_item(sql->scope, "columns"), "column", stored);
        }
    }
    return columns != NULL;
}

static char *stored_query(VvEngine *engine, const VvModel *model, const VvPart *part,
                          bool is_ordered, VarveError *error) {
    const VvReading *reading = &part->reading;
    const VvTable *stored = vv_model_need_table(model, reading->table, error);
    if (stored == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_table_as_known(stored, reading->known_at, reading->known_at);
    g_autoptr(VvScope) scope = vv_source_scope(engine, table, reading->entity);
    const VvSql sql = {engine, scope, error};
    const VvViewpoint viewpoint = {.at = reading->at, .known_at = reading->known_at};
    vv_scope_flag(scope, "is_ordered", is_ordered);
    return list_shown_columns(&sql, table, part->snapshot) &&
                   vv_define_rows(&sql, "rows", viewpoint)
               ? vv_sql_render(&sql, SQL(snapshots, stored))
               : NULL;
}

char *vv_part_query(VvEngine *engine, const VvModel *model, const VvPart *part, VarveError *error) {
    return part->reading.structure > 0 ? vv_contract_query(engine, model, &part->reading, error)
                                       : stored_query(engine, model, part, false, error);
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

static VarveRows *page_stored(VvEngine *engine, const VvTable *table, const char *query,
                              VvOptions page, VarveError *error) {
    g_autoptr(VarveRows) shape = vv_describe_query(engine, query, error);
    g_autoptr(GPtrArray) order = shape != NULL ? key_names(table, shape) : NULL;
    return order != NULL ? vv_page_rows(engine, query, order, page, error) : NULL;
}

static VarveRows *show_part(VvEngine *engine, const VvModel *model, const VvPart *part,
                            VvOptions page, VarveError *error) {
    if (part->reading.structure > 0) {
        return vv_contract_rows(engine, model, &part->reading, page, error);
    }
    const bool is_paged = vv_page_is_wanted(page);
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
                            VvOptions page, VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, id, error);
    if (parts == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        const VvPart *part = parts->pdata[i];
        if (vv_name_equal(part->reading.table, table)) {
            return show_part(engine, model, part, page, error);
        }
        g_ptr_array_add(names, (char *)part->reading.table);
    }
    g_autofree char *shown = vv_excerpt(table, -1);
    g_autofree char *known = vv_join(names, ", ");
    vv_fail(error, VARVE_USAGE, "snapshot %" PRId64 " has no table %s", id, shown);
    vv_hint(error, "it has %s", known);
    return NULL;
}
