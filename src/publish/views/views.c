#include "publish/views/views.h"

#include "base/text.h"
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "publish/objects/objects.h"
#include "publish/query/query.h"
#include "publish/styles/styles.h"
#include "publish/views/checks.h"
#include "publish/views/current_index.h"
#include "publish/views/keys.h"

static const VvViewpoint NOW = {.at = VV_NO_TIME, .known_at = VV_KNOWN_NOW};

static char *timeline_query(const VvSql *sql, const VvTable *table G_GNUC_UNUSED) {
    return vv_sql_render(sql, SQL(ask, timeline));
}

static char *current_query(const VvSql *sql, const VvTable *table) {
    if (table->persists && !vv_engine_dialect(sql->engine)->stores_json) {
        vv_scope_knowledge(sql, table, VV_KNOWN_NOW);
    }
    return vv_define_rows(sql, "rows", NOW) ? vv_sql_render(sql, SQL(ask, rows)) : NULL;
}

/* No stored column starts with "_", so none clashes with a parameter. */
static VvOk define_rows_at(const VvSql *sql, const char *key, const char *parameter) {
    g_autofree char *time = vv_sql_render(sql, SQL(views, asked_time, VV_SQL("time", parameter)));
    vv_scope_sql(vv_scope_item(sql->scope, "times"), "time", parameter);
    return time != NULL &&
           vv_define_rows(sql, key,
                          (VvViewpoint){.parameter = g_strchomp(time), .known_at = VV_KNOWN_NOW});
}

/* The columns are listed anew, so that they see this scope's flags. */
static void scope_function(const VvSql *sql, const VvTable *table, bool is_difference) {
    vv_scope_flag(sql->scope, "is_difference", is_difference);
    vv_scope_flag(sql->scope, "is_in_function", true);
    vv_scope_views(sql, table);
}

static char *as_of_query(const VvSql *sql, const VvTable *table) {
    scope_function(sql, table, false);
    return vv_sql_define(sql, "versions", SQL(views, versions)) && define_rows_at(sql, "rows", "_t")
               ? vv_sql_render(sql, SQL(ask, rows))
               : NULL;
}

static char *changes_query(const VvSql *sql, const VvTable *table) {
    scope_function(sql, table, true);
    if (!vv_sql_define(sql, "versions", SQL(views, versions)) ||
        !define_rows_at(sql, "before", "_t1") || !define_rows_at(sql, "after", "_t2")) {
        return NULL;
    }
    return vv_sql_render(sql, SQL(ask, difference, VV_FLAG("with_old", false)));
}

typedef struct {
    const char *suffix;
    VvObjectKind kind;
    /* Gets a scope of its own, where it also puts the inputs of replace/create_function. */
    char *(*query)(const VvSql *sql, const VvTable *table);
    bool reads_timeline;       /* and so cannot have a column that the view T lacks */
    const char *helper_prefix; /* NULL unless it is one of Bragi's functions */
} Object;

static const Object OBJECTS[] = {
    {"", VV_OBJECT_VIEW, timeline_query, false, NULL},
    {"_current", VV_OBJECT_VIEW, current_query, false, NULL},
    {"_keys", VV_OBJECT_VIEW, vv_keys_query, false, NULL},
    {"_errors", VV_OBJECT_VIEW, vv_errors_query, true, NULL},
    {"_as_of", VV_OBJECT_FUNCTION, as_of_query, true, NULL},
    {"_changes", VV_OBJECT_FUNCTION, changes_query, true, NULL},
    {"", VV_OBJECT_FUNCTION, as_of_query, true, VV_POINT_IN_TIME_PREFIX},
    {"", VV_OBJECT_FUNCTION, changes_query, true, VV_CHANGES_PREFIX},
};

static bool shows_columns(const Object *object) {
    return object->query == timeline_query || object->query == current_query;
}

static bool has_object(const VvEngine *engine, const VvTable *table, const Object *object) {
    return (object->kind != VV_OBJECT_FUNCTION || vv_engine_dialect(engine)->has_table_functions) &&
           (object->helper_prefix == NULL || vv_table_has_helpers(table));
}

static char *name_of(const VvTable *table, const Object *object) {
    return g_strconcat(object->helper_prefix != NULL ? object->helper_prefix : "", table->name,
                       object->suffix, NULL);
}

static VvObjectKind kind_of(const VvTable *table, const Object *object) {
    return table->persists && object->query == current_query ? VV_OBJECT_TABLE : object->kind;
}

static VvOk drop_object(const VvSql *sql, const VvTable *table, const Object *object) {
    g_autofree char *name = name_of(table, object);
    return vv_object_drop(sql, (VvObject){kind_of(table, object), table->schema, name});
}

/* A column of the views. One that a contract renamed has a place under each of its names. */
typedef struct {
    const VvColumn *column;
    const char *name;
} Place;

static GArray *list_places(const VvTable *table) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL) {
            continue;
        }
        g_array_append_vals(places, &(Place){column, column->name}, 1);
        for (guint j = 0; j < column->contract_names->len; j++) {
            const char *name = column->contract_names->pdata[j];
            if (!vv_name_equal(name, column->name)) {
                g_array_append_vals(places, &(Place){column, name}, 1);
            }
        }
    }
    return places;
}

static bool keeps_places(const VvTable *applied, const VvTable *table) {
    g_autoptr(GArray) before = list_places(applied);
    g_autoptr(GArray) after = list_places(table);
    bool keeps = before->len <= after->len;
    for (guint i = 0; keeps && i < before->len; i++) {
        const VvColumn *old = g_array_index(before, Place, i).column;
        const VvColumn *column = g_array_index(after, Place, i).column;
        keeps =
            g_str_equal(old->stored, column->stored) || g_str_equal(old->folded, column->folded);
    }
    return keeps;
}

static VvScope *object_scope(const VvSql *outer, const VvTable *table) {
    VvScope *scope = vv_table_scope(outer->engine, table);
    vv_scope_views(&(VvSql){outer->engine, scope, outer->error}, table);
    vv_scope_qualified(scope, "timeline", table->schema, table->name);
    return scope;
}

static char *object_query(const VvSql *outer, const VvTable *table, const void *context) {
    const Object *object = context;
    g_autoptr(VvScope) scope = object_scope(outer, table);
    return object->query(&(VvSql){outer->engine, scope, outer->error}, table);
}

static VvOk unseat_functions(const VvSql *sql, const VvTable *table) {
    bool ok = true;
    for (const Object *object = OBJECTS; ok && object < OBJECTS + G_N_ELEMENTS(OBJECTS); object++) {
        g_autofree char *name = name_of(table, object);
        ok = object->kind != VV_OBJECT_FUNCTION || !has_object(sql->engine, table, object) ||
             vv_dependants_unseat(sql->engine, (VvObject){object->kind, table->schema, name},
                                  sql->error);
    }
    return ok;
}

/* Before the object is replaced: lets what depends on it follow the table's columns. */
static VvOk follow_columns(const VvSql *sql, const VvTable *applied, const VvTable *table,
                           const Object *object, VvObject view) {
    if (shows_columns(object) && !vv_object_follow_names(sql, view, applied, table)) {
        return false;
    }
    return object->query != timeline_query || keeps_places(applied, table) ||
           (vv_engine_seize(sql->engine, view.schema, view.name, sql->error) &&
            unseat_functions(sql, applied));
}

/* `replaced` is the definition whose objects stand in the same schema, or NULL. */
static VvOk publish_object(const VvSql *outer, const VvTable *replaced, const VvTable *table,
                           const void *context) {
    const Object *object = context;
    g_autoptr(VvScope) scope = object_scope(outer, table);
    const VvSql sql = {outer->engine, scope, outer->error};
    g_autofree char *name = name_of(table, object);
    const VvObject made = {kind_of(table, object), table->schema, name};
    vv_scope_flag(scope, "is_helper", object->helper_prefix != NULL);
    if (replaced != NULL && !follow_columns(&sql, replaced, table, object, made)) {
        return false;
    }
    const bool changes_kind = replaced != NULL && kind_of(replaced, object) != made.kind;
    g_autofree char *body = object->query(&sql, table);
    if (body == NULL || (changes_kind && !drop_object(&sql, replaced, object))) {
        return false;
    }
    return (vv_object_create(&sql, made, body, replaced != NULL && !changes_kind) &&
            (made.kind != VV_OBJECT_TABLE || vv_current_index_create(&sql, table, made))) ||
           vv_object_explain_failure(&sql, made,
                                     "if another object has that name, rename it, or give the "
                                     "table another `schema` in varve.yml");
}

static VvOk follow_object(const VvSql *sql, const VvTable *applied, const VvTable *table,
                          const Object *object, VvLagging lagging) {
    const bool had = has_object(sql->engine, applied, object);
    if (!has_object(sql->engine, table, object)) {
        return !had || drop_object(sql, applied, object);
    }
    if (object->kind == VV_OBJECT_FUNCTION || kind_of(applied, object) != kind_of(table, object)) {
        return lagging == VV_ONLY_CATCH_UP ||
               publish_object(sql, had ? applied : NULL, table, object);
    }
    g_autofree char *name = name_of(table, object);
    const VvRecipe recipe = {.object = {kind_of(table, object), table->schema, name},
                             .shows_columns = shows_columns(object),
                             .needs_key = kind_of(table, object) == VV_OBJECT_TABLE,
                             .query = object_query,
                             .replace = publish_object,
                             .context = object};
    return vv_lag_follow(sql, &recipe, applied, table, lagging);
}

/* The view T comes first, and those that read it follow it as far as it has come. */
static VvOk follow_objects(const VvSql *sql, const VvTable *applied, const VvTable *table,
                           VvLagging lagging) {
    const VvObject timeline = {VV_OBJECT_VIEW, table->schema, table->name};
    g_autoptr(VvTable) had = vv_lag_as_shown(sql, timeline, applied);
    g_autoptr(VvTable) has = had != NULL && follow_object(sql, applied, table, OBJECTS, lagging)
                                 ? vv_lag_as_shown(sql, timeline, table)
                                 : NULL;
    bool ok = has != NULL;
    const bool has_caught_up =
        ok && lagging == VV_ONLY_CATCH_UP && has->columns->len > had->columns->len;
    for (const Object *object = OBJECTS + 1; ok && object < OBJECTS + G_N_ELEMENTS(OBJECTS);
         object++) {
        ok = object->reads_timeline
                 ? follow_object(sql, had, has, object, has_caught_up ? VV_MAY_LAG : lagging)
                 : follow_object(sql, applied, table, object, lagging);
    }
    return ok;
}

static VvOk create_objects(const VvSql *sql, const VvTable *table) {
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(OBJECTS); i++) {
        ok = !has_object(sql->engine, table, &OBJECTS[i]) ||
             publish_object(sql, NULL, table, &OBJECTS[i]);
    }
    return ok;
}

static VvOk drop_objects(VvEngine *engine, const VvTable *table, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    for (size_t i = 0; i < G_N_ELEMENTS(OBJECTS); i++) {
        if (has_object(engine, table, &OBJECTS[i]) && !drop_object(&sql, table, &OBJECTS[i])) {
            return false;
        }
    }
    return true;
}

/* The objects that are the table's alone. */
static VvOk follow_own(VvEngine *engine, const VvTable *applied, const VvTable *table,
                       VvLagging lagging, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    const bool had_views = applied != NULL && vv_storage_exists(applied);
    const bool has_views = vv_storage_exists(table);
    const bool stays = had_views && has_views && g_str_equal(applied->schema, table->schema);
    if (!vv_checks_parse(engine, table, error) || !vv_dependants_restore(engine, error)) {
        return false;
    }
    if (had_views && !stays && !drop_objects(engine, applied, error)) {
        return false;
    }
    if (has_views &&
        !(vv_sql_run(&sql, SQL(catalogue, create_schema, VV_NAME("schema", table->schema))) &&
          (stays ? follow_objects(&sql, applied, table, lagging) : create_objects(&sql, table)))) {
        return false;
    }
    return vv_styles_publish(engine, applied, table, lagging, error);
}

VvOk vv_views_follow(VvEngine *engine, const VvTable *applied, const VvTable *table,
                     VvLagging lagging, VarveError *error) {
    return follow_own(engine, applied, table, lagging, error) &&
           vv_surrogates_follow(&(VvSql){engine, NULL, error}, applied, table);
}

VvOk vv_views_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                      VarveError *error) {
    return vv_views_follow(engine, applied, table, VV_NO_NEW_LAG, error);
}

VvOk vv_views_drop(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(VvTable) nothing = vv_table_new(table->name);
    return vv_views_publish(engine, table, nothing, error);
}

static VvOk rename_object(const VvSql *sql, const VvTable *table, const VvTable *renamed,
                          const Object *object) {
    g_autofree char *name = name_of(table, object);
    g_autofree char *new_name = name_of(renamed, object);
    g_autofree char *spelling = vv_engine_name(sql->engine, name);
    g_autofree char *new_spelling = vv_engine_name(sql->engine, new_name);
    return !has_object(sql->engine, table, object) || g_str_equal(spelling, new_spelling) ||
           vv_object_rename(sql, (VvObject){kind_of(table, object), table->schema, name}, new_name);
}

/* Where objects have grants and owners, they keep them by being renamed before they are replaced.
 */
static VvOk rename_own(const VvSql *sql, const VvTable *table, const VvTable *renamed) {
    if (!vv_dependants_are_tied(sql->engine) || !vv_storage_exists(table)) {
        g_autoptr(VvTable) nothing = vv_table_new(table->name);
        return follow_own(sql->engine, table, nothing, VV_NO_NEW_LAG, sql->error) &&
               follow_own(sql->engine, NULL, renamed, VV_NO_NEW_LAG, sql->error);
    }
    g_autoptr(GPtrArray) styled = g_ptr_array_new();
    vv_styles_list_suffixes(table, styled);
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(OBJECTS); i++) {
        ok = rename_object(sql, table, renamed, &OBJECTS[i]);
    }
    for (guint i = 0; ok && i < styled->len; i++) {
        ok = rename_object(sql, table, renamed,
                           &(Object){.suffix = styled->pdata[i], .kind = VV_OBJECT_VIEW});
    }
    return ok && follow_own(sql->engine, renamed, renamed, VV_NO_NEW_LAG, sql->error);
}

VvOk vv_views_rename(VvEngine *engine, const VvTable *table, const VvTable *renamed,
                     VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    return rename_own(&sql, table, renamed) && vv_surrogates_follow(&sql, table, renamed);
}

/* Lists the places outside the key as `values`, and tells whether there are any. */
static bool list_values(const VvSql *sql, const VvTable *table) {
    g_autoptr(GArray) places = list_places(table);
    bool has_values = false;
    for (guint i = 0; i < places->len; i++) {
        const Place place = g_array_index(places, Place, i);
        if (!vv_table_is_key(table, place.column)) {
            VvScope *item =
                vv_scope_add_column(sql->scope, "values", sql->engine, table, place.column);
            vv_scope_name(item, "name", place.name);
            has_values = true;
        }
    }
    return has_values;
}

/* The open versions as `rows`, in the types that a persisted T_current has. */
static VvOk define_persisted_rows(const VvSql *sql, const VvTable *table) {
    if (!vv_define_rows(sql, "rows", NOW)) {
        return false;
    }
    if (!table->shows_json || !vv_engine_dialect(sql->engine)->stores_json) {
        return true;
    }
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL) {
            VvScope *item =
                vv_scope_add_column(sql->scope, "converted", sql->engine, table, column);
            vv_scope_as_shown(item, sql->engine, table, column);
        }
    }
    return vv_sql_define(sql, "rows", SQL(views, rows_as_shown));
}

static VvOk refresh_current(const VvSql *sql, const VvTable *table, VvObject object) {
    vv_scope_qualified(sql->scope, "object", object.schema, object.name);
    vv_scope_knowledge(sql, table, VV_KNOWN_NOW);
    const bool has_values = list_values(sql, table);
    return vv_current_index_fit(sql, table, object) && define_persisted_rows(sql, table) &&
           vv_sql_run(sql, SQL(views, current_merge, VV_FLAG("has_values", has_values))) &&
           vv_sql_run(sql, SQL(views, current_delete));
}

static VvOk refresh(const VvSql *outer, const VvTable *applied, const char *suffix,
                    VvOk (*rewrite)(const VvSql *, const VvTable *, VvObject)) {
    g_autofree char *name = g_strconcat(applied->name, suffix, NULL);
    const VvObject object = {VV_OBJECT_TABLE, applied->schema, name};
    g_autoptr(VvTable) table = vv_lag_as_shown(outer, object, applied);
    if (table == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_table_scope(outer->engine, table);
    if (rewrite(&(VvSql){outer->engine, scope, outer->error}, table, object)) {
        return true;
    }
    if (!vv_was_interrupted(outer->engine) && !vv_was_blocked(outer->error)) {
        vv_error_prefix(outer->error, "cannot refresh %s.%s", table->schema, name);
        vv_hint(outer->error,
                "nothing was written; remove `persist` from the table and run `varve apply`");
    }
    return false;
}

VvOk vv_persisted_refresh(VvEngine *engine, const VvTable *table, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    return !vv_storage_exists(table) ||
           ((!table->persists || refresh(&sql, table, "_current", refresh_current)) &&
            (!vv_table_persists_vault(table) ||
             refresh(&sql, table, "_vault", vv_satellite_refresh)));
}
