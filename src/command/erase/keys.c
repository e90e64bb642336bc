/* The keys to erase: one from the arguments, or many from a file that is read as an extract is. */
#include <inttypes.h>

#include "base/text.h"
#include "command/erase/subjects.h"
#include "engine/embedded.h"
#include "history/ask/ask.h"
#include "history/erase/erase.h"
#include "model/settings/settings.h"

/* They reach the engine in one statement. */
enum { MOST_KEYS = 100000 };
/* The columns of keys/in_file. */
enum { LINE, PROBLEM, FIRST_PART };

static void clear_key(void *data) {
    g_ptr_array_unref(((VvGivenKey *)data)->parts);
}

/* Just the key's columns, with their names, types and formats. The file is no extract of the table,
 * so its `read` does not apply. */
static VvTable *table_for_reading(const VvTable *table) {
    VvTable *keys = vv_table_new(table->name);
    keys->settings.time_zone = g_strdup(table->settings.time_zone);
    for (guint i = 0; i < table->key->len; i++) {
        VvColumn *column = vv_column_copy(vv_table_column(table, table->key->pdata[i]));
        column->type_is_declared = true;
        g_clear_pointer(&column->from, g_free);
        g_ptr_array_add(keys->columns, column);
        g_ptr_array_add(keys->key, g_strdup(column->name));
    }
    keys->key_kind = VV_KEY_GIVEN;
    return keys;
}

static VvGivenKey read_key(const VarveRows *row) {
    GPtrArray *parts = vv_strings_new();
    for (size_t i = FIRST_PART; i < varve_rows_width(row); i++) {
        const char *text = varve_rows_text(row, i, NULL);
        const char *zone = varve_rows_type(row, i) == VARVE_TIMESTAMP ? "Z" : "";
        g_ptr_array_add(parts, text != NULL ? g_strconcat(text, zone, NULL) : NULL);
    }
    return (VvGivenKey){parts, vv_rows_int(row, LINE)};
}

static VvOk read_keys(VarveRows *rows, const char *name, GArray *keys, VarveError *error) {
    while (vv_rows_next(rows, error)) {
        const char *problem = varve_rows_text(rows, PROBLEM, NULL);
        if (problem != NULL) {
            vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": %s", name, vv_rows_int(rows, LINE),
                    problem);
            return vv_hint(error, "nothing was erased; mend that line");
        }
        const VvGivenKey key = read_key(rows);
        g_array_append_val(keys, key);
    }
    if (vv_rows_ok(rows) && (keys->len == 0 || keys->len > MOST_KEYS)) {
        vv_fail(error, VARVE_REFUSED,
                keys->len == 0 ? "%s has no key" : "%s has more than 100,000 keys", name);
        return vv_hint(error, keys->len == 0 ? "write one key on each line below the header"
                                             : "split it, and erase each part");
    }
    return vv_rows_ok(rows);
}

static VvOk bind_header(VvInput *input, const VvBinding *binding, VarveError *error) {
    const VvTable *table = binding->table;
    for (guint i = 0; i < table->key->len; i++) {
        if (!vv_input_names(input, table, table->columns->pdata[i])) {
            g_autofree char *names = vv_list_text(table->key);
            vv_fail(error, VARVE_REFUSED, "%s lacks the key column %s",
                    vv_input_part(input, 0)->source->name, (const char *)table->key->pdata[i]);
            return vv_hint(error,
                           "give it a header with %s; for a bare list, pass --header 0 "
                           "--names %s",
                           names, names);
        }
    }
    return vv_input_bind(input, binding, error);
}

static VvOk read_file(VvEngine *engine, const VvTable *table, VvOptions options, GArray *keys,
                      VarveError *error) {
    g_autoptr(VvTable) listed = table_for_reading(table);
    g_autoptr(VvSettings) settings = vv_settings_override(&listed->settings, options, error);
    VvEngine *embedded = settings != NULL ? vv_engine_embedded(engine, error) : NULL;
    if (embedded == NULL) {
        return false;
    }
    const VvForeknowledge known = {.table = listed, .read = (VvOptions)settings->read};
    g_autoptr(VvInput) input =
        vv_input_open(engine, VV_WORDS(vv_option_text(options, VV_OPT_KEYS)), &known, error);
    if (input == NULL ||
        !bind_header(input, &(VvBinding){.table = listed, .settings = settings, .load = 1},
                     error)) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_table_scope(embedded, listed);
    g_autoptr(VarveRows) rows =
        vv_sql_all(&(VvSql){embedded, scope, error},
                   SQL(keys, in_file, VV_SQL("input", vv_input_relation(input)),
                       VV_INT("most", MOST_KEYS + 1)));
    return vv_input_check(input, error) && rows != NULL &&
           read_keys(rows, vv_input_part(input, 0)->source->name, keys, error);
}

GArray *vv_erase_list_keys(const VvSession *session, const VvTable *table, const char *const *key,
                           VvOptions options, VarveError *error) {
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(VvGivenKey));
    g_array_set_clear_func(keys, clear_key);
    if (!vv_option_is_given(options, VV_OPT_KEYS)) {
        g_array_append_vals(keys, &(VvGivenKey){vv_key_parts(key, options), 0}, 1);
    } else if (!read_file(session->engine, table, options, keys, error)) {
        return NULL;
    }
    return g_steal_pointer(&keys);
}
