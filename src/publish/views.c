#include "publish/views.h"

#include "base/text.h"
#include "history/storage.h"
#include "history/table_scope.h"
#include "history/viewpoint.h"
#include "publish/checks.h"
#include "publish/current.h"
#include "publish/styles.h"

typedef struct {
    const char *suffix;
    const char *parameters; /* NULL for a view. No stored column starts with "_", so none clashes */
    const char *body;
    bool (*prepare)(const VvSql *sql, const VvTable *table); /* may be NULL */
} Object;

static bool define_rows_at(const VvSql *sql, const char *key, const char *parameter) {
    g_autofree char *time = g_strdup_printf("CAST(%s AS TIMESTAMP(6))", parameter);
    return vv_define_rows(sql, key, (VvViewpoint){.parameter = time, .known_at = VV_KNOWN_NOW});
}

static bool prepare_current(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    return vv_define_rows(sql, "rows", (VvViewpoint){.at = VV_NO_TIME, .known_at = VV_KNOWN_NOW});
}

static bool prepare_as_of(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    return define_rows_at(sql, "rows", "_t");
}

static bool prepare_changes(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    vv_scope_flag(sql->scope, "with_old", false);
    return define_rows_at(sql, "before", "_t1") && define_rows_at(sql, "after", "_t2");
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

static bool prepare_keys(const VvSql *sql, const VvTable *table) {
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
    }
    return vv_define_plain_hash(sql, "key_digest", "key");
}

static const Object OBJECTS[] = {
    {"", NULL, "ask/timeline", NULL},
    {"_current", NULL, "ask/rows", prepare_current},
    {"_keys", NULL, "views/keys", prepare_keys},
    {"_errors", NULL, "views/errors", vv_checks_define},
    {"_as_of", "_t", "ask/rows", prepare_as_of},
    {"_changes", "_t1, _t2", "ask/difference", prepare_changes},
};

static bool engine_has(const VvEngine *engine, const Object *object) {
    return object->parameters == NULL || vv_engine_dialect(engine)->has_table_functions;
}

static void name_object(VvScope *scope, const VvTable *table, const Object *object) {
    g_autofree char *name = g_strconcat(table->name, object->suffix, NULL);
    vv_scope_qualified(scope, "object", table->schema, name);
}

static bool is_table(const VvTable *table, const Object *object) {
    return table->persists && object->prepare == prepare_current;
}

static bool drop_object(const VvSql *sql, const VvTable *table, const Object *object) {
    name_object(sql->scope, table, object);
    if (is_table(table, object)) {
        return vv_sql_run(sql, "exposed/drop_table");
    }
    return vv_sql_run(sql, object->parameters == NULL ? "views/drop_view" : "views/drop_function");
}

static bool create_object(const VvSql *sql, const VvTable *table, const Object *object) {
    if ((object->prepare != NULL && !object->prepare(sql, table)) ||
        !vv_sql_define(sql, "body", object->body)) {
        return false;
    }
    name_object(sql->scope, table, object);
    if (object->parameters != NULL) {
        vv_scope_sql(sql->scope, "parameters", object->parameters);
    }
    const char *create = object->parameters == NULL ? "views/create_view" : "views/create_function";
    if (is_table(table, object) ? vv_current_create(sql, table) : vv_sql_run(sql, create)) {
        return true;
    }
    if (!atomic_load(&vv_engine_monitor(sql->engine)->interrupted)) {
        vv_error_prefix(sql->error, "cannot create %s.%s%s", table->schema, table->name,
                        object->suffix);
        vv_hint(sql->error, "if another object has that name, rename it, or give the table "
                            "another `schema` in varve.yml");
    }
    return false;
}

/* `replaced` is the definition whose objects stand in the same schema, or NULL. */
static bool create_objects(VvEngine *engine, const VvTable *table, const VvTable *replaced,
                           VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    vv_scope_knowledge(&sql, table, VV_KNOWN_NOW);
    vv_scope_flag(scope, "replaces", replaced != NULL);
    vv_scope_name(scope, "schema", table->schema);
    if (!vv_sql_run(&sql, "catalogue/create_schema")) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OBJECTS); i++) {
        const Object *object = &OBJECTS[i];
        /* Only a view can replace a view. */
        if (replaced != NULL && (is_table(replaced, object) || is_table(table, object)) &&
            !drop_object(&sql, replaced, object)) {
            return false;
        }
        if (engine_has(engine, object) && !create_object(&sql, table, object)) {
            return false;
        }
    }
    return true;
}

static bool drop_objects(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < G_N_ELEMENTS(OBJECTS); i++) {
        if (engine_has(engine, &OBJECTS[i]) && !drop_object(&sql, table, &OBJECTS[i])) {
            return false;
        }
    }
    return true;
}

bool vv_views_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                      VarveError *error) {
    const bool had_views = vv_storage_exists(applied);
    const bool has_views = vv_storage_exists(table);
    const bool stays = had_views && has_views && g_str_equal(applied->schema, table->schema);
    if (!vv_checks_parse(engine, table, error)) {
        return false;
    }
    if (had_views && !stays && !drop_objects(engine, applied, error)) {
        return false;
    }
    return (!has_views || create_objects(engine, table, stays ? applied : NULL, error)) &&
           vv_styles_publish(engine, applied, table, error);
}
