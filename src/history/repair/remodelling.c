#include "history/repair/remodelling.h"

GPtrArray *vv_rebuild_sources(const VvTable *old, const VvTable *next, const VvColumn *column) {
    GPtrArray *sources = g_ptr_array_new();
    for (guint i = 0; i < old->columns->len; i++) {
        VvColumn *source = old->columns->pdata[i];
        const VvColumn *heir = vv_columns_find_stored(next->columns, source->stored);
        if (source->stored != NULL && vv_type_equal(source->type, column->type) &&
            (heir != NULL ? heir : vv_table_column(next, source->name)) == column) {
            g_ptr_array_add(sources, source);
        }
    }
    return sources;
}

/* A column without values adds nothing to a key's encoding, as long as it comes last. */
bool vv_rebuild_changes_key(const VvTable *old, const VvTable *next) {
    bool changes =
        next->key->len < old->key->len || (vv_table_appends(old) && !vv_table_appends(next));
    for (guint i = 0; !changes && i < next->key->len; i++) {
        g_autoptr(GPtrArray) sources =
            vv_rebuild_sources(old, next, vv_table_column(next, next->key->pdata[i]));
        const VvColumn *was = i < old->key->len ? vv_table_column(old, old->key->pdata[i]) : NULL;
        changes = sources->len > 1 || (sources->len > 0 ? sources->pdata[0] : NULL) != was;
    }
    return changes;
}

bool vv_rebuild_renumbers(const VvRebuild *rebuild) {
    return vv_rebuild_changes_key(rebuild->old, rebuild->next) && !vv_table_appends(rebuild->next);
}

VvStorageName vv_rebuild_draft(const VvTable *table, const char *part) {
    g_autofree char *name = g_strconcat("new_", part, NULL);
    return vv_storage_table(table, name);
}

static void add_remodelled(const VvSql *sql, const char *list, const VvRebuild *rebuild,
                           const VvColumn *column) {
    VvScope *item = vv_scope_add_column(sql->scope, list, sql->engine, rebuild->next, column);
    g_autoptr(GPtrArray) sources = vv_rebuild_sources(rebuild->old, rebuild->next, column);
    vv_scope_list(item, "sources");
    for (guint i = 0; i < sources->len; i++) {
        vv_scope_name(vv_scope_item(item, "sources"), "source",
                      ((const VvColumn *)sources->pdata[i])->stored);
    }
}

/* A retired column whose changes the model would still track, if any came. */
static bool is_lasting(const VvTable *table, const VvColumn *column) {
    return column->retired &&
           (column->on_change != VV_AS_TABLE ? column->on_change : table->on_change) ==
               VV_ON_VERSION;
}

static void add_columns(const VvSql *sql, const VvRebuild *rebuild) {
    const VvTable *next = rebuild->next;
    vv_scope_flag(sql->scope, "has_lasting", false);
    for (guint i = 0; i < next->columns->len; i++) {
        const VvColumn *column = next->columns->pdata[i];
        if (column->stored != NULL) {
            add_remodelled(sql, "remodelled", rebuild, column);
        }
        if (column->stored != NULL && is_lasting(next, column)) {
            vv_scope_add_column(sql->scope, "lasting", sql->engine, next, column);
            vv_scope_flag(sql->scope, "has_lasting", true);
        }
    }
    for (guint i = 0; i < next->key->len; i++) {
        add_remodelled(sql, "remodelled_key", rebuild, vv_table_column(next, next->key->pdata[i]));
    }
}

VvScope *vv_rebuild_scope(VvEngine *engine, const VvRebuild *rebuild, VarveError *error) {
    g_autoptr(VvScope) old_scope = vv_table_scope(engine, rebuild->old);
    g_autofree char *old_key_text =
        vv_sql_render(&(VvSql){engine, old_scope, error}, SQL(verify, key_text));
    if (old_key_text == NULL) {
        return NULL;
    }
    const VvTable *next = rebuild->next;
    VvScope *scope = vv_table_scope(engine, next);
    vv_scope_sql(scope, "old_key_text", old_key_text);
    vv_scope_sql(scope, "old_versions", vv_storage_table(next, "versions").sql);
    vv_scope_sql(scope, "old_keys", vv_storage_table(next, "keys").sql);
    vv_scope_sql(scope, "versions", vv_rebuild_draft(next, "versions").sql);
    vv_scope_sql(scope, "keys", vv_rebuild_draft(next, "keys").sql);
    vv_scope_flag(scope, "rekeys", vv_rebuild_renumbers(rebuild));
    add_columns(&(VvSql){engine, scope, error}, rebuild);
    return scope;
}
