#include "publish/views/views.h"

#include "base/text.h"
#include "history/ask/viewpoint.h"
#include "history/store/storage.h"
#include "history/store/table_scope.h"
#include "publish/replace.h"
#include "publish/styles/styles.h"
#include "publish/views/checks.h"
#include "publish/views/columns.h"
#include "publish/views/current.h"

typedef struct {
    const char *suffix;
    bool is_function;
    VvStatement body;
    bool (*prepare)(const VvSql *sql, const VvTable *table); /* may be NULL */
} Object;

/* DuckDB writes a decimal of up to this many digits into JSON as a double. */
enum { DOUBLE_DIGITS = 15 };

/* No stored column starts with "_", so none clashes with a parameter. */
static VvOk define_rows_at(const VvSql *sql, const char *key, const char *parameter) {
    g_autofree char *time = g_strdup_printf("CAST(%s AS TIMESTAMP(6))", parameter);
    vv_scope_sql(vv_scope_item(sql->scope, "times"), "time", parameter);
    return vv_define_rows(sql, key, (VvViewpoint){.parameter = time, .known_at = VV_KNOWN_NOW});
}

static VvOk prepare_current(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    return vv_define_rows(sql, "rows", (VvViewpoint){.at = VV_NO_TIME, .known_at = VV_KNOWN_NOW});
}

static VvOk prepare_as_of(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    vv_scope_flag(sql->scope, "is_difference", false);
    return vv_sql_define(sql, "versions", SQL(views, versions)) &&
           define_rows_at(sql, "rows", "_t");
}

static VvOk prepare_changes(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    vv_scope_flag(sql->scope, "with_old", false);
    vv_scope_flag(sql->scope, "each", false);
    vv_scope_flag(sql->scope, "is_difference", true);
    return vv_sql_define(sql, "versions", SQL(views, versions)) &&
           define_rows_at(sql, "before", "_t1") && define_rows_at(sql, "after", "_t2");
}

static char *json_member(const VvColumn *column) {
    return g_strdelimit(g_strdup(column->name), ".", '_');
}

static int compare_members(const void *a, const void *b) {
    g_autofree char *member_a = json_member(*(const VvColumn *const *)a);
    g_autofree char *member_b = json_member(*(const VvColumn *const *)b);
    g_autofree char *folded_a = vv_name_fold(member_a);
    g_autofree char *folded_b = vv_name_fold(member_b);
    return g_strcmp0(folded_a, folded_b);
}

static VvOk prepare_keys(const VvSql *sql, const VvTable *table) {
    g_autoptr(GPtrArray) key = g_ptr_array_new();
    for (guint i = 0; i < table->key->len; i++) {
        g_ptr_array_add(key, vv_table_column(table, table->key->pdata[i]));
    }
    g_ptr_array_sort(key, compare_members);
    for (guint i = 0; i < key->len; i++) {
        g_autofree char *member = json_member(key->pdata[i]);
        VvScope *item =
            vv_scope_add_column(sql->scope, "json_key", sql->engine, table, key->pdata[i]);
        vv_scope_text(item, "member", member);
        vv_scope_flag(item, "fits_double",
                      ((const VvColumn *)key->pdata[i])->type.precision <= DOUBLE_DIGITS);
    }
    return vv_define_key_digest(sql);
}

static const Object OBJECTS[] = {
    {"", false, SQL(ask, timeline), NULL},
    {"_current", false, SQL(ask, rows), prepare_current},
    {"_keys", false, SQL(views, keys), prepare_keys},
    {"_errors", false, SQL(views, errors), vv_checks_define},
    {"_as_of", true, SQL(ask, rows), prepare_as_of},
    {"_changes", true, SQL(ask, difference), prepare_changes},
};

static bool engine_has(const VvEngine *engine, const Object *object) {
    return !object->is_function || vv_engine_dialect(engine)->has_table_functions;
}

static bool is_table(const VvTable *table, const Object *object) {
    return table->persists && object->prepare == prepare_current;
}

static VvOk drop_object(const VvSql *sql, const VvTable *table, const Object *object) {
    g_autofree char *name = g_strconcat(table->name, object->suffix, NULL);
    if (is_table(table, object)) {
        return vv_drop_table(sql, table->schema, name);
    }
    return object->is_function ? vv_drop_function(sql, table->schema, name)
                               : vv_drop_view(sql, table->schema, name);
}

static VvOk create_object(const VvSql *sql, const VvTable *table, const Object *object,
                          bool replaces) {
    g_autofree char *name = g_strconcat(table->name, object->suffix, NULL);
    if (is_table(table, object)) {
        return vv_current_create(sql, table, replaces);
    }
    return object->is_function ? vv_replace_function(sql, table->schema, name, replaces)
                               : vv_replace_view(sql, table->schema, name, replaces);
}

/* `replaced` is the definition whose objects stand in the same schema, or NULL. */
static VvOk publish_object(const VvSql *outer, const VvTable *table, const VvTable *replaced,
                           const Object *object) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    const VvSql sql = {outer->engine, scope, outer->error};
    const bool changes_kind =
        replaced != NULL && is_table(replaced, object) != is_table(table, object);
    if ((object->prepare != NULL && !object->prepare(&sql, table)) ||
        !vv_sql_define(&sql, "body", object->body) ||
        (changes_kind && !drop_object(&sql, replaced, object))) {
        return false;
    }
    if (create_object(&sql, table, object, replaced != NULL && !changes_kind)) {
        return true;
    }
    if (vv_replace_failed_unexplained(&sql)) {
        vv_error_prefix(sql.error, "cannot create %s.%s%s", table->schema, table->name,
                        object->suffix);
        vv_hint(sql.error, "if another object has that name, rename it, or give the table "
                           "another `schema` in varve.yml");
    }
    return false;
}

static VvOk create_objects(VvEngine *engine, const VvTable *table, const VvTable *replaced,
                           VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    vv_scope_knowledge(&sql, table, VV_KNOWN_NOW);
    vv_scope_name(scope, "schema", table->schema);
    vv_scope_qualified(scope, "timeline", table->schema, table->name);
    bool ok = vv_sql_run(&sql, SQL(catalogue, create_schema)) &&
              (replaced == NULL || vv_views_follow_columns(engine, replaced, table, error));
    for (size_t i = 0; ok && i < G_N_ELEMENTS(OBJECTS); i++) {
        ok = !engine_has(engine, &OBJECTS[i]) || publish_object(&sql, table, replaced, &OBJECTS[i]);
    }
    return ok;
}

static VvOk drop_objects(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < G_N_ELEMENTS(OBJECTS); i++) {
        if (engine_has(engine, &OBJECTS[i]) && !drop_object(&sql, table, &OBJECTS[i])) {
            return false;
        }
    }
    return true;
}

VvOk vv_views_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                      VarveError *error) {
    const bool had_views = vv_storage_exists(applied);
    const bool has_views = vv_storage_exists(table);
    const bool stays = had_views && has_views && g_str_equal(applied->schema, table->schema);
    if (!vv_checks_parse(engine, table, error) || !vv_dependants_restore(engine, error)) {
        return false;
    }
    if (had_views && !stays && !drop_objects(engine, applied, error)) {
        return false;
    }
    return (!has_views || create_objects(engine, table, stays ? applied : NULL, error)) &&
           vv_styles_publish(engine, applied, table, error);
}
