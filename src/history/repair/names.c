#include "base/text.h"
#include "history/migrate/migrate.h"
#include "history/repair/repair.h"

/* A statement for one of the catalogue's tables, which the warehouse may not have. */
typedef struct {
    const char *meta;
    VvStatement statement;
} Step;

static VvOk take_steps(const VvSql *sql, const Step *steps) {
    for (const Step *step = steps; step->meta != NULL; step++) {
        bool is_there = false;
        vv_scope_name(sql->scope, "meta", step->meta);
        if (!vv_catalogue_has(sql->engine, step->meta, &is_there, sql->error) ||
            (is_there && !vv_sql_run(sql, step->statement))) {
            return false;
        }
    }
    return true;
}

VvOk vv_drop_count(VvEngine *engine, const VvTable *table, VvLogEntry *entry, VarveError *error) {
    if (!vv_storage_exists(table)) {
        return true;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    g_autoptr(VarveRows) row = vv_sql_row(&(VvSql){engine, scope, error}, SQL(names, count));
    if (row != NULL) {
        entry->rows = vv_rows_int(row, 0);
        entry->rejected = vv_rows_int(row, 1);
    }
    return row != NULL;
}

VvOk vv_drop(VvEngine *engine, const VvTable *table, VarveError *error) {
    const Step steps[] = {
        {"deliveries", SQL(names, forget)},           {"runs", SQL(names, forget)},
        {"erased_keys", SQL(names, forget)},          {"erased_references", SQL(names, forget)},
        {"erased_counts", SQL(names, forget_counts)}, {"loads", SQL(names, forget_loads)},
        {"models", SQL(names, forget_definitions)},   {"fills", SQL(names, forget)},
        {"imported_ids", SQL(names, forget)},         {0}};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "table_name", table->name);
    return vv_storage_drop(engine, table, error) &&
           take_steps(&(VvSql){engine, scope, error}, steps);
}

VvOk vv_drop_find(VvEngine *engine, const char *name, int64_t *load, VarveError *error) {
    g_autoptr(VarveRows) drops = vv_sql_stream(&(VvSql){engine, NULL, error}, SQL(names, drops));
    *load = 0;
    while (vv_rows_next(drops, error)) {
        *load =
            vv_name_equal(varve_rows_text(drops, 1, NULL), name) ? vv_rows_int(drops, 0) : *load;
    }
    return vv_rows_ok(drops);
}

static VvOk rename_storage(const VvSql *sql, const VvTable *table, const VvTable *renamed) {
    if (!vv_storage_exists(table) ||
        g_str_equal(vv_storage_table(table, "keys").name, vv_storage_table(renamed, "keys").name)) {
        return true;
    }
    for (const char *const *part = vv_storage_parts; *part != NULL; part++) {
        if (!vv_storage_rename(sql, vv_storage_table(table, *part),
                               vv_storage_table(renamed, *part))) {
            return false;
        }
    }
    return vv_tuning_rename_indexes(sql, table, renamed);
}

VvOk vv_rename(VvEngine *engine, const VvTable *table, const VvTable *renamed, VarveError *error) {
    const Step steps[] = {{"deliveries", SQL(names, move)},
                          {"runs", SQL(names, move)},
                          {"fills", SQL(names, move)},
                          {"imported_ids", SQL(names, move)},
                          {"erased_keys", SQL(names, move)},
                          {"erased_references", SQL(names, move)},
                          {"erased_references", SQL(names, move_targets)},
                          {"loads", SQL(names, move_loads)},
                          {"models", SQL(names, move_definitions)},
                          {0}};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_text(scope, "table_name", table->name);
    vv_scope_text(scope, "new_name", renamed->name);
    return rename_storage(&sql, table, renamed) && take_steps(&sql, steps) &&
           vv_catalogue_save_table(engine, renamed, error);
}
