/* T_vault as a table, which keeps every row that is still right. */
#include "history/store/store.h"
#include "publish/styles/private.h"
#include "publish/styles/styles.h"

static VvOk run_on(const VvSql *outer, VvObject object, VvStatement statement) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    vv_scope_qualified(scope, "object", object.schema, object.name);
    return vv_sql_run(&(VvSql){outer->engine, scope, outer->error}, statement);
}

VvOk vv_satellite_identify(const VvSql *sql, VvObject object) {
    return run_on(sql, object, SQL(satellite, identify));
}

static bool is_shown_alike(const VvColumn *old, const VvColumn *column) {
    return column != NULL && g_str_equal(old->name, column->name) &&
           vv_type_equal(old->type, column->type) &&
           old->contract_names->len == column->contract_names->len;
}

static bool is_new(const VvTable *replaced, const VvColumn *column) {
    return column->stored != NULL &&
           vv_columns_find_stored(replaced->columns, column->stored) == NULL;
}

static bool has_same_style_names(const VvTable *replaced, const VvTable *table) {
    bool has = true;
    for (VvStyleColumn column = VV_VAULT_KEY; has && column <= VV_VAULT_IS_DELETED; column++) {
        g_autofree char *old = vv_style_column_name(replaced, column);
        g_autofree char *name = vv_style_column_name(table, column);
        has = g_str_equal(old, name);
    }
    return has;
}

bool vv_satellite_can_stay(const VvEngine *engine, const VvTable *replaced, const VvTable *table) {
    bool can = vv_table_is_shaped(replaced) && !vv_engine_dialect(engine)->publishes_afterwards &&
               replaced->shows_json == table->shows_json && replaced->hash == table->hash &&
               has_same_style_names(replaced, table);
    for (guint i = 0; can && i < replaced->columns->len; i++) {
        const VvColumn *old = replaced->columns->pdata[i];
        can = old->stored == NULL ||
              is_shown_alike(old, vv_columns_find_stored(table->columns, old->stored));
    }
    for (guint i = 0; can && i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        can = !is_new(replaced, column) || column->contract_names->len == 0;
    }
    return can;
}

VvOk vv_satellite_widen(const VvSql *sql, VvObject object, const VvTable *replaced,
                        const VvTable *table) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (!is_new(replaced, column)) {
            continue;
        }
        VvScope *item = vv_scope_add_column(scope, "added", sql->engine, table, column);
        vv_scope_as_shown(item, sql->engine, table, column);
        if (!vv_engine_seize(sql->engine, object.schema, object.name, sql->error) ||
            !run_on(&(VvSql){sql->engine, item, sql->error}, object, SQL(satellite, add_column))) {
            return false;
        }
    }
    return true;
}

VvOk vv_satellite_refresh(const VvSql *sql, const VvTable *table, VvObject object) {
    g_autofree char *body = vv_style_object_query(sql, table, VV_VAULT, false);
    if (body == NULL) {
        return false;
    }
    vv_scope_sql(sql->scope, "body", body);
    return run_on(sql, object, SQL(satellite, delete_outdated)) &&
           run_on(sql, object, SQL(satellite, insert_missing));
}
