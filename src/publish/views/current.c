#include "publish/views/current.h"

#include "base/text.h"
#include "history/ask/viewpoint.h"
#include "history/store/storage.h"
#include "history/store/table_scope.h"
#include "publish/replace.h"

VvOk vv_current_create(const VvSql *sql, const VvTable *table, bool replaces) {
    g_autofree char *name = g_strconcat(table->name, "_current", NULL);
    g_autofree char *stem = vv_table_stem(table);
    g_autofree char *index = g_strconcat("varve_", stem, "_key", NULL);
    vv_scope_name(sql->scope, "index", index);
    return vv_replace_table(sql, table->schema, name, replaces) &&
           vv_sql_run(sql, SQL(exposed, current_index));
}

/* A column that a contract renamed is kept under each of its names. */
static void list_value(const VvSql *sql, const VvTable *table, const VvColumn *column) {
    vv_scope_add_column(sql->scope, "values", sql->engine, table, column);
    for (guint i = 0; i < column->contract_names->len; i++) {
        const char *name = column->contract_names->pdata[i];
        if (!vv_name_equal(name, column->name)) {
            vv_scope_name(vv_scope_add_column(sql->scope, "values", sql->engine, table, column),
                          "name", name);
        }
    }
}

static void list_values(const VvSql *sql, const VvTable *table) {
    vv_scope_flag(sql->scope, "has_values", false);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && !vv_table_is_key(table, column)) {
            list_value(sql, table, column);
            vv_scope_flag(sql->scope, "has_values", true);
        }
    }
}

VvOk vv_current_refresh(VvEngine *engine, const VvTable *table, VarveError *error) {
    if (!vv_storage_exists(table) || !table->persists) {
        return true;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    g_autofree char *name = g_strconcat(table->name, "_current", NULL);
    vv_scope_qualified(scope, "object", table->schema, name);
    vv_scope_knowledge(&sql, table, VV_KNOWN_NOW);
    list_values(&sql, table);
    if (vv_define_rows(&sql, "rows", (VvViewpoint){.at = VV_NO_TIME, .known_at = VV_KNOWN_NOW}) &&
        vv_sql_run(&sql, SQL(exposed, current_merge)) &&
        vv_sql_run(&sql, SQL(exposed, current_delete))) {
        return true;
    }
    if (!atomic_load(&vv_engine_monitor(engine)->interrupted)) {
        vv_error_prefix(error, "cannot refresh %s.%s", table->schema, name);
        vv_hint(error,
                "nothing was written; remove `persist` from the table and run `varve apply`");
    }
    return false;
}
