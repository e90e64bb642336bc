/* Shows the history of definitions. */
#include "publish/objects/objects.h"

#include <inttypes.h>
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "publish/objects/diff.h"

enum { VERSION_COLUMN = 3, DEFINITION_COLUMN = 6 }; /* of objects/versions */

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

/* Whether `name` is this object's with quotes, as in "a.b".c. */
static bool is_quoted_name(const Names *names, guint place, const GPtrArray *words) {
    const GPtrArray *parts = words->len == 1 ? ((const VvWord *)words->pdata[0])->parts : NULL;
    return parts != NULL && parts->len == 2 &&
           g_str_equal(parts->pdata[0], names->schemas->pdata[place]) &&
           g_str_equal(parts->pdata[1], names->bare->pdata[place]);
}

typedef enum { IN_QUOTES, AS_WRITTEN, IN_ANY_CASE, SPELLINGS } Spelling;

static bool is_spelled(const Names *names, guint place, const char *name, const GPtrArray *words,
                       Spelling spelling) {
    const char *qualified = names->qualified->pdata[place];
    switch (spelling) {
    case IN_QUOTES:
        return is_quoted_name(names, place, words);
    case AS_WRITTEN:
        return g_str_equal(qualified, name);
    default:
        return vv_name_equal(names->bare->pdata[place], name) || vv_name_equal(qualified, name);
    }
}

static GArray *find_matches(const Names *names, const char *name, Spelling spelling) {
    g_autoptr(GPtrArray) words = vv_sql_words(strchr(name, '"') != NULL ? name : "");
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < names->bare->len; i++) {
        if (is_spelled(names, i, name, words, spelling)) {
            g_array_append_val(places, i);
        }
    }
    return places;
}

static bool refuse_ambiguous(const Names *names, const char *name, const GArray *places,
                             VarveError *error) {
    g_autoptr(GPtrArray) spellings = vv_strings_new();
    for (guint i = 0; i < places->len; i++) {
        const guint place = g_array_index(places, guint, i);
        const char *qualified = names->qualified->pdata[place];
        g_autofree char *quoted =
            vv_sql_qualified(names->schemas->pdata[place], names->bare->pdata[place]);
        const bool is_plain = strchr(qualified, '.') == strrchr(qualified, '.');
        g_ptr_array_add(spellings, is_plain ? g_strdup(qualified) : vv_shell_word(quoted));
    }
    g_autofree char *choices = vv_join(spellings, ", ");
    vv_fail(error, VARVE_USAGE, "%u objects are called %s", places->len, name);
    return vv_hint(error, "name one of %s", choices);
}

static VvOk find_object(const Names *names, const char *name, guint *place, VarveError *error) {
    for (Spelling spelling = 0; spelling < SPELLINGS; spelling++) {
        g_autoptr(GArray) places = find_matches(names, name, spelling);
        if (places->len > 0) {
            *place = g_array_index(places, guint, 0);
            return places->len == 1 || refuse_ambiguous(names, name, places, error);
        }
    }
    return refuse_unknown(names, name, error);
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
