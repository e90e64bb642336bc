/* What a load has to say of a table whose columns stand in for a key. */
#include "base/text.h"
#include "history/load/state.h"
#include "history/store/store.h"

enum { KEY_CANDIDATES = 12 };

/* Sets *unique to the first of the leading columns whose values all differ, if any. */
static VvOk find_unique_column(VvLoad *load, const char **unique) {
    const VvTable *table = load->table;
    guint count = MIN(table->key->len, KEY_CANDIDATES);
    for (guint i = 0; i < count; i++) {
        vv_scope_add_column(load->sql.scope, "candidates", load->sql.engine, table,
                            vv_table_column(table, table->key->pdata[i]));
    }
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(notices, key_candidates));
    for (guint i = count; row != NULL && i-- > 0;) {
        *unique = vv_rows_flag(row, i) ? table->key->pdata[i] : *unique;
    }
    return row != NULL;
}

char *vv_load_advise_key(const VvTable *table, const char *key) {
    g_autofree char *name = vv_shell_word(table->name);
    g_autofree char *word = vv_shell_word(key != NULL ? key : "A,B");
    return g_strdup_printf("`varve rebuild %s --key %s` gives the history that key", name, word);
}

/* `unique` may be NULL. */
static char *key_advice(const VvTable *table, const char *unique) {
    g_autofree char *advice = vv_load_advise_key(table, unique);
    return unique != NULL ? g_strdup_printf("%s is unique in this delivery; %s", unique, advice)
                          : g_strdup_printf("if some columns identify a row, %s", advice);
}

static VvOk warn_of_missing_key(VvLoad *load) {
    const char *unique = NULL;
    if (!find_unique_column(load, &unique)) {
        return false;
    }
    g_autofree char *hint = key_advice(load->table, unique);
    vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, hint,
              "%s has no key, so all columns are its key, and a changed row shows as one removed "
              "and one added",
              load->table->name);
    return true;
}

static bool is_later(const VvTable *table, const VvColumn *column) {
    return column->stored != NULL && column->since_load != 0 && !vv_table_is_key(table, column);
}

char *vv_load_list_later_columns(const VvLoad *load) {
    g_autoptr(GPtrArray) names = vv_strings_new();
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        if (is_later(load->table, column) && !column->retired) {
            g_ptr_array_add(names, vv_excerpt(column->name, -1));
        }
    }
    return vv_join(names, ", ");
}

/* Whether this load brings the first column beside the key. */
static bool closes_key(const VvLoad *load) {
    int64_t first = INT64_MAX;
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        first = is_later(load->table, column) ? MIN(first, column->since_load) : first;
    }
    return first == load->entry.load;
}

/* A source's tables are loaded every night, by nobody who could pass a key. */
bool vv_load_proposes_key(const VvLoad *load) {
    return load->table->key_kind == VV_KEY_ALL_COLUMNS && !vv_table_appends(load->table) &&
           (load->table->brought_by == NULL || vv_log_latest_standing(load->log) == NULL);
}

VvOk vv_load_warn_if_keyless(VvLoad *load) {
    const VvTable *table = load->table;
    if (table->key_kind == VV_KEY_FIRST_COLUMNS && !vv_table_appends(table) && closes_key(load)) {
        g_autofree char *later = vv_load_list_later_columns(load);
        vv_notify(
            vv_engine_monitor(load->sql.engine), VARVE_WARNING,
            "such rows are refused, unless the table's `duplicates` in varve.yml settles them",
            "%s has no key, and goes on telling its rows apart without %s: from now on, rows "
            "that differ only in new columns count as duplicates",
            table->name, later);
    }
    return !vv_load_proposes_key(load) || warn_of_missing_key(load);
}
