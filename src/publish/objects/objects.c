#include "publish/objects/objects.h"

#include <inttypes.h>

#include "base/sql/lines.h"
#include "base/text.h"
#include "engine/sql.h"
#include "publish/replace.h"

enum { VERSION_COLUMN = 3, DEFINITION_COLUMN = 6 }; /* of objects/versions */

static VvOk record(const VvSql *sql, bool routines, int64_t *added) {
    vv_scope_flag(sql->scope, "routines", routines);
    return vv_sql_define(sql, "present",
                         routines ? SQL(objects, routines) : SQL(objects, relations)) &&
           vv_sql_run_counted(sql, SQL(objects, record), added);
}

/* A server lists everything at once. Most writes change nothing, and then need no INSERT. */
static VvOk record_on_server(const VvSql *sql) {
    int64_t changes = 0;
    return vv_sql_run(sql, SQL(objects, lock)) &&
           vv_sql_define(sql, "present", SQL(objects, present)) &&
           vv_sql_int(sql, SQL(objects, count_changes), &changes) &&
           (changes == 0 || vv_sql_run(sql, SQL(objects, record)));
}

VvOk vv_objects_record(VvEngine *engine, bool in_haste, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_time(scope, "now", vv_time_now());
    if (!vv_engine_dialect(engine)->is_embedded) {
        return record_on_server(&sql);
    }
    int64_t added = 0;
    return record(&sql, false, &added) && ((in_haste && added == 0) || record(&sql, true, NULL));
}

VarveRows *vv_objects_list(VvEngine *engine, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    return vv_sql_all(&(VvSql){engine, scope, error}, SQL(objects, list));
}

/* Every recorded name, in three lists of one length. */
typedef struct {
    GPtrArray *schemas, *bare, *qualified;
} Names;

static void names_clear(Names *names) {
    g_ptr_array_unref(names->schemas);
    g_ptr_array_unref(names->bare);
    g_ptr_array_unref(names->qualified);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)

static GPtrArray *name_list_new(void) {
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static VvOk read_names(const VvSql *sql, Names *names) {
    g_autoptr(VarveRows) rows = vv_sql_all(sql, SQL(objects, names));
    while (rows != NULL && varve_rows_next(rows, sql->error)) {
        const char *schema = varve_rows_text(rows, 0, NULL);
        const char *name = varve_rows_text(rows, 1, NULL);
        g_ptr_array_add(names->schemas, g_strdup(schema));
        g_ptr_array_add(names->bare, g_strdup(name));
        g_ptr_array_add(names->qualified, g_strconcat(schema, ".", name, NULL));
    }
    return rows != NULL;
}

static bool refuse_unknown(const Names *names, const char *name, VarveError *error) {
    g_autofree char *shown = vv_excerpt(name, -1);
    const char *nearest = vv_nearest(name, (const char *const *)names->bare->pdata);
    if (nearest == NULL) {
        nearest = vv_nearest(name, (const char *const *)names->qualified->pdata);
    }
    vv_fail(error, VARVE_USAGE, "no object is called %s", shown);
    if (nearest != NULL) {
        return vv_hint(error, "did you mean %s? `varve objects` lists them", nearest);
    }
    return vv_hint(error, "`varve objects` lists them; one made by hand appears after a write");
}

static VvOk choose_object(const VvSql *sql, const Names *names, const char *name) {
    guint place = 0;
    if (!g_ptr_array_find_with_equal_func(names->qualified, name, g_str_equal, &place)) {
        g_autoptr(GPtrArray) matches = g_ptr_array_new();
        for (guint i = 0; i < names->bare->len; i++) {
            if (vv_name_equal(names->bare->pdata[i], name) ||
                vv_name_equal(names->qualified->pdata[i], name)) {
                g_ptr_array_add(matches, names->qualified->pdata[i]);
                place = i;
            }
        }
        if (matches->len == 0) {
            return refuse_unknown(names, name, sql->error);
        }
        if (matches->len > 1) {
            g_autofree char *choices = vv_join(matches, ", ");
            vv_fail(sql->error, VARVE_USAGE, "%u objects are called %s", matches->len, name);
            return vv_hint(sql->error, "name one of %s", choices);
        }
    }
    vv_scope_text(sql->scope, "schema", names->schemas->pdata[place]);
    vv_scope_text(sql->scope, "name", names->bare->pdata[place]);
    return true;
}

VarveRows *vv_objects_versions(VvEngine *engine, const char *name, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    g_auto(Names) names = {name_list_new(), name_list_new(), name_list_new()};
    return read_names(&sql, &names) && choose_object(&sql, &names, name)
               ? vv_sql_all(&sql, SQL(objects, versions))
               : NULL;
}

VarveRows *vv_objects_diff(VvEngine *engine, const char *name, int64_t from, int64_t to,
                           VarveError *error) {
    g_autoptr(VarveRows) versions = vv_objects_versions(engine, name, error);
    if (versions == NULL) {
        return NULL;
    }
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    int64_t latest = 0;
    while (varve_rows_next(versions, error)) {
        const char *definition = varve_rows_text(versions, DEFINITION_COLUMN, NULL);
        latest = vv_rows_int(versions, VERSION_COLUMN);
        if (latest == from && before == NULL) {
            before = g_strdup(definition);
        }
        if (latest == to && after == NULL) {
            after = g_strdup(definition);
        }
    }
    if (MAX(from, to) > latest) {
        vv_fail(error, VARVE_USAGE, "%s has no version %" PRId64, name, MAX(from, to));
        vv_hint(error, "its latest is %" PRId64 "; without --diff you get the list", latest);
        return NULL;
    }
    g_autoptr(GPtrArray) old_lines = vv_definition_lines(before);
    g_autoptr(GPtrArray) new_lines = vv_definition_lines(after);
    return vv_lines_diff(old_lines, new_lines);
}
