#include "publish/views/keys.h"

#include "base/text.h"
#include "history/store/store.h"
#include "publish/objects/objects.h"

/* DuckDB writes a decimal of up to this many digits into JSON as a double. */
enum { DOUBLE_DIGITS = 15 };

static const VvObject SURROGATES = {VV_OBJECT_VIEW, VV_SURROGATES_SCHEMA, VV_SURROGATES_VIEW};

static int compare_members(const void *a, const void *b) {
    g_autofree char *member_a = vv_column_json_member(*(const VvColumn *const *)a);
    g_autofree char *member_b = vv_column_json_member(*(const VvColumn *const *)b);
    g_autofree char *folded_a = vv_name_fold(member_a);
    g_autofree char *folded_b = vv_name_fold(member_b);
    return g_strcmp0(folded_a, folded_b);
}

char *vv_keys_query(const VvSql *sql, const VvTable *table) {
    g_autoptr(GPtrArray) key = g_ptr_array_new();
    for (guint i = 0; i < table->key->len; i++) {
        g_ptr_array_add(key, vv_table_column(table, table->key->pdata[i]));
    }
    g_ptr_array_sort(key, compare_members);
    for (guint i = 0; i < key->len; i++) {
        g_autofree char *member = vv_column_json_member(key->pdata[i]);
        VvScope *item =
            vv_scope_add_column(sql->scope, "json_key", sql->engine, table, key->pdata[i]);
        vv_scope_text(item, "member", member);
        vv_scope_flag(item, "fits_double",
                      ((const VvColumn *)key->pdata[i])->type.precision <= DOUBLE_DIGITS);
    }
    return vv_define_key_digest(sql) ? vv_sql_render(sql, SQL(views, keys)) : NULL;
}

/* Empty for a table that has none. It reads the storage, since the other tables' views may be yet
 * to come. */
static char *render_part(const VvSql *outer, const VvTable *table) {
    if (!vv_storage_exists(table) || !vv_table_lists_keys(table)) {
        return g_strdup("");
    }
    g_autoptr(VvScope) scope = vv_table_scope(outer->engine, table);
    const VvSql sql = {outer->engine, scope, outer->error};
    g_autofree char *keys = vv_keys_query(&sql, table);
    return keys != NULL ? vv_sql_render(&sql, SQL(views, surrogates_of, VV_SQL("body", keys)))
                        : NULL;
}

static GPtrArray *list_other_parts(const VvSql *sql, const VvTable *applied, const VvTable *table) {
    g_autoptr(VvModel) model = vv_catalogue_open(sql->engine, false, sql->error);
    g_autoptr(GPtrArray) parts = vv_strings_new();
    for (guint i = 0; model != NULL && i < model->tables->len; i++) {
        const VvTable *other = model->tables->pdata[i];
        if (vv_name_equal(other->name, table->name) ||
            (applied != NULL && vv_name_equal(other->name, applied->name))) {
            continue;
        }
        g_autofree char *part = render_part(sql, other);
        if (part == NULL) {
            return NULL;
        }
        if (part[0] != '\0') {
            g_ptr_array_add(parts, g_steal_pointer(&part));
        }
    }
    return model != NULL ? g_steal_pointer(&parts) : NULL;
}

static VvOk create_surrogates(const VvSql *outer, GPtrArray *parts, bool replaces) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {outer->engine, scope, outer->error};
    vv_strings_sort(parts);
    for (guint i = 0; i < parts->len; i++) {
        vv_scope_sql(vv_scope_item(scope, "parts"), "part", parts->pdata[i]);
    }
    g_autofree char *body = vv_sql_render(&sql, SQL(views, surrogates));
    return (body != NULL &&
            vv_sql_run(&sql, SQL(catalogue, create_schema, VV_NAME("schema", SURROGATES.schema))) &&
            vv_object_create(&sql, SURROGATES, body, replaces)) ||
           vv_object_explain_failure(&sql, SURROGATES,
                                     "if another object has that name, rename it, or take "
                                     "`surrogate_keys` out of `styles`");
}

VvOk vv_surrogates_follow(const VvSql *sql, const VvTable *applied, const VvTable *table) {
    g_autofree char *before = render_part(sql, applied);
    g_autofree char *after = before != NULL ? render_part(sql, table) : NULL;
    if (after == NULL || g_str_equal(before, after)) {
        return after != NULL;
    }
    g_autoptr(GPtrArray) parts = list_other_parts(sql, applied, table);
    if (parts == NULL) {
        return false;
    }
    const bool existed = before[0] != '\0' || parts->len > 0;
    if (after[0] != '\0') {
        g_ptr_array_add(parts, g_steal_pointer(&after));
    }
    return parts->len > 0 ? create_surrogates(sql, parts, existed)
                          : vv_object_drop(sql, SURROGATES);
}
