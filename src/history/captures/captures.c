#include "history/captures/captures.h"

#include "history/store/store.h"
#include "model/node/node.h"

static void free_thread(void *data) {
    VvThread *thread = data;
    g_free(thread->obstacle);
    g_free(thread->oid);
    g_free(thread->shape);
    g_free(thread->terms);
    g_free(thread);
}

VvCaptured *vv_captured_new(void) {
    const VvCaptured captured = {
        .threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_thread)};
    return g_memdup2(&captured, sizeof captured);
}

void vv_captured_free(VvCaptured *captured) {
    g_free(captured->source);
    g_free(captured->url);
    g_free(captured->home);
    g_free(captured->slot);
    g_free(captured->position);
    g_hash_table_unref(captured->threads);
    g_free(captured);
}

void vv_captured_add(VvCaptured *captured, const char *origin, VvThread thread) {
    const VvThread copy = {g_strdup(thread.obstacle), g_strdup(thread.oid), g_strdup(thread.shape),
                           g_strdup(thread.terms)};
    g_hash_table_insert(captured->threads, g_strdup(origin), g_memdup2(&copy, sizeof copy));
}

static char *text_in(const VvNode *map, const char *key) {
    const VvNode *node = vv_node_get(map, key);
    return node != NULL ? node->text : NULL;
}

static VvOk decode_threads(VvCaptured *captured, const char *json, VarveError *error) {
    g_autoptr(VvNode) map = vv_node_from_json(json, strlen(json), NULL, error);
    for (guint i = 0; map != NULL && map->kind == VV_NODE_MAP && i < map->items->len; i++) {
        const VvNode *item = map->items->pdata[i];
        vv_captured_add(captured, ((const VvNode *)map->keys->pdata[i])->text,
                        (VvThread){text_in(item, "obstacle"), text_in(item, "oid"),
                                   text_in(item, "shape"), text_in(item, "terms")});
    }
    return map != NULL;
}

static char *encode_threads(const VvCaptured *captured) {
    g_autoptr(VvNode) map = vv_node_new(VV_NODE_MAP);
    GHashTableIter next;
    g_hash_table_iter_init(&next, captured->threads);
    for (void *origin = NULL, *data = NULL; g_hash_table_iter_next(&next, &origin, &data);) {
        const VvThread *thread = data;
        VvNode *item = vv_node_new(VV_NODE_MAP);
        vv_node_put(item, "obstacle", vv_node_text(thread->obstacle));
        vv_node_put(item, "oid", vv_node_text(thread->oid));
        vv_node_put(item, "shape", vv_node_text(thread->shape));
        vv_node_put(item, "terms", vv_node_text(thread->terms));
        vv_node_put(map, origin, item);
    }
    return vv_node_to_json(map);
}

/* In the column order of captures/all. */
static VvOk read_row(const VarveRows *rows, GPtrArray *all, VarveError *error) {
    VvCaptured *captured = vv_captured_new();
    g_ptr_array_add(all, captured);
    size_t column = 0;
    char **texts[] = {&captured->source, &captured->url, &captured->home, &captured->slot,
                      &captured->position};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        *texts[i] = g_strdup(varve_rows_text(rows, column++, NULL));
    }
    captured->last_at = vv_rows_time(rows, column++);
    captured->checked_at = vv_rows_time(rows, column++);
    return decode_threads(captured, varve_rows_text(rows, column, NULL), error);
}

GPtrArray *vv_captures_read(VvEngine *engine, VarveError *error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)vv_captured_free);
    bool has_any = false;
    if (!vv_catalogue_has(engine, "captures", &has_any, error)) {
        return NULL;
    }
    g_autoptr(VarveRows) rows =
        has_any ? vv_sql_stream(&(VvSql){engine, NULL, error}, SQL(captures, all)) : NULL;
    while (has_any && vv_rows_next(rows, error)) {
        if (!read_row(rows, all, error)) {
            return NULL;
        }
    }
    return !has_any || vv_rows_ok(rows) ? g_steal_pointer(&all) : NULL;
}

VvOk vv_captures_forget(VvEngine *engine, const char *source, VarveError *error) {
    return vv_sql_run(&(VvSql){engine, NULL, error},
                      SQL(captures, forget, VV_TEXT("source", source)));
}

static VvOk prepare(VvEngine *engine, VarveError *error) {
    return vv_catalogue_ensure(engine, "captures", error) &&
           vv_sql_run(&(VvSql){engine, NULL, error}, SQL(tuning, index_rounds));
}

VvOk vv_captures_save(VvEngine *engine, const VvCaptured *captured, const char *replaced,
                      VarveError *error) {
    g_autofree char *threads = encode_threads(captured);
    return (replaced != NULL ? vv_captures_forget(engine, replaced, error)
                             : prepare(engine, error)) &&
           vv_sql_run(&(VvSql){engine, NULL, error},
                      SQL(captures, add, VV_TEXT("source", captured->source),
                          VV_TEXT("url", captured->url), VV_TEXT("home", captured->home),
                          VV_TEXT("slot", captured->slot), VV_TEXT("position", captured->position),
                          VV_TIME("last_at", captured->last_at),
                          VV_TIME("checked_at", captured->checked_at),
                          VV_TEXT("threads", threads)));
}

GHashTable *vv_captures_standings(VvEngine *engine, VarveError *error) {
    g_autoptr(GHashTable) standings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&(VvSql){engine, NULL, error}, SQL(captures, standings));
    while (vv_rows_next(rows, error)) {
        const VvStanding standing = {vv_rows_int(rows, 1), vv_rows_int(rows, 2),
                                     vv_rows_time(rows, 3)};
        g_hash_table_insert(standings, g_strdup(varve_rows_text(rows, 0, NULL)),
                            g_memdup2(&standing, sizeof standing));
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&standings) : NULL;
}
