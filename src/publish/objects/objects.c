/* The history of definitions. */
#include "publish/objects/objects.h"

#include <inttypes.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "publish/objects/diff.h"

enum { VERSION_COLUMN = 3, DEFINITION_COLUMN = 6 }; /* of objects/versions */

/* A query for how the objects that `listing` gives differ from their latest versions. */
static char *changes_query(const VvSql *sql, VvStatement listing, bool routines) {
    g_autofree char *present = vv_sql_render(sql, listing);
    return present != NULL ? vv_sql_render(sql, SQL(objects, changes, VV_SQL("present", present),
                                                    VV_FLAG("routines", routines)))
                           : NULL;
}

static VvOk record_part(const VvSql *sql, bool routines, VvTime now, int64_t *added) {
    g_autofree char *changes =
        changes_query(sql, routines ? SQL(objects, routines) : SQL(objects, relations), routines);
    return changes != NULL &&
           vv_sql_run_counted(
               sql, SQL(objects, record, VV_SQL("changes", changes), VV_TIME("now", now)), added);
}

/* A server lists everything at once. Most writes change nothing, and then need no INSERT. */
static VvOk record_on_server(const VvSql *sql, VvTime now) {
    g_autofree char *changes = changes_query(sql, SQL(objects, present), false);
    int64_t count = 0;
    return changes != NULL && vv_sql_run(sql, SQL(objects, lock)) &&
           vv_sql_int(sql, SQL(objects, count_changes, VV_SQL("changes", changes)), &count) &&
           (count == 0 ||
            vv_sql_run(sql, SQL(objects, record, VV_SQL("changes", changes), VV_TIME("now", now))));
}

VvOk vv_objects_record(VvEngine *engine, bool in_haste, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    const VvTime now = vv_time_now();
    if (!vv_engine_dialect(engine)->is_embedded) {
        return record_on_server(&sql, now);
    }
    int64_t added = 0;
    return record_part(&sql, false, now, &added) &&
           ((in_haste && added == 0) || record_part(&sql, true, now, NULL));
}

VarveRows *vv_objects_list(VvEngine *engine, VarveError *error) {
    return vv_sql_all(&(VvSql){engine, NULL, error}, SQL(objects, list));
}

/* Every recorded name, in three lists of one length. */
typedef struct {
    GPtrArray *schemas, *bare, *qualified;
} Names;

static VvOk read_names(const VvSql *sql, const Names *names) {
    g_autoptr(VarveRows) rows = vv_sql_all(sql, SQL(objects, names));
    while (vv_rows_next(rows, sql->error)) {
        const char *schema = varve_rows_text(rows, 0, NULL);
        const char *name = varve_rows_text(rows, 1, NULL);
        g_ptr_array_add(names->schemas, g_strdup(schema));
        g_ptr_array_add(names->bare, g_strdup(name));
        g_ptr_array_add(names->qualified, g_strconcat(schema, ".", name, NULL));
    }
    return vv_rows_ok(rows);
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

static VvOk find_object(const Names *names, const char *name, guint *place, VarveError *error) {
    if (g_ptr_array_find_with_equal_func(names->qualified, name, g_str_equal, place)) {
        return true;
    }
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < names->bare->len; i++) {
        if (vv_name_equal(names->bare->pdata[i], name) ||
            vv_name_equal(names->qualified->pdata[i], name)) {
            g_ptr_array_add(matches, names->qualified->pdata[i]);
            *place = i;
        }
    }
    if (matches->len > 1) {
        g_autofree char *choices = vv_join(matches, ", ");
        vv_fail(error, VARVE_USAGE, "%u objects are called %s", matches->len, name);
        return vv_hint(error, "name one of %s", choices);
    }
    return matches->len == 1 || refuse_unknown(names, name, error);
}

VarveRows *vv_objects_versions(VvEngine *engine, const char *name, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    g_autoptr(GPtrArray) schemas = vv_strings_new();
    g_autoptr(GPtrArray) bare = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) qualified = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    const Names names = {schemas, bare, qualified};
    guint place = 0;
    if (!read_names(&sql, &names) || !find_object(&names, name, &place, error)) {
        return NULL;
    }
    return vv_sql_all(&sql, SQL(objects, versions, VV_TEXT("schema", schemas->pdata[place]),
                                VV_TEXT("name", bare->pdata[place])));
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
    while (vv_rows_next(versions, error)) {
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
