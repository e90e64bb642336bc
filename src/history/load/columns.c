/* Which columns a delivery must bring, and which it brought. */
#include "history/load/steps.h"
#include "history/store/table_scope.h"

enum { KEY_CANDIDATES = 12 };

static void collect_numbers(GHashTable *numbers, const char *list) {
    while (list != NULL && *list != '\0') {
        char *end = NULL;
        g_hash_table_add(numbers, GINT_TO_POINTER((int)g_ascii_strtoll(list, &end, 10)));
        list = *end == '\0' ? end : end + 1;
    }
}

/* A column is expected from the first standing delivery that had it. So a late file may lack what
 * came after it, and an undone load leaves no duty behind. */
static void find_excused(const VvLoad *load, GHashTable *unexpected, GHashTable *later) {
    g_autoptr(GHashTable) expected = g_hash_table_new(NULL, NULL);
    bool is_batched = load->settings->batch_column != NULL;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past)) {
            bool is_later =
                !is_batched && MIN(past->delivered_at, past->earliest_at) > load->delivery->at;
            collect_numbers(is_later ? later : expected, past->column_numbers);
        }
    }
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        gpointer number = GINT_TO_POINTER(column->number);
        if (g_hash_table_contains(expected, number)) {
            g_hash_table_remove(later, number);
        } else if (column->since_load > 0 && !g_hash_table_contains(later, number)) {
            g_hash_table_add(unexpected, number);
        }
    }
}

/* The standing delivery that this one follows for its entity, or NULL. */
static const VvLogEntry *find_predecessor(const VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    const VvLogEntry *found = NULL;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past) && vv_entry_shares_entity(past, delivery->entity) &&
            past->delivered_at <= delivery->at &&
            (found == NULL || past->delivered_at >= found->delivered_at)) {
            found = past;
        }
    }
    return found;
}

/* A column that only some contract versions deliver is expected only from a sender that had it
 * last time: others may follow another version. */
static void excuse_other_versions(const VvLoad *load, GHashTable *unexpected) {
    const VvLogEntry *predecessor = find_predecessor(load);
    g_autoptr(GHashTable) brought = g_hash_table_new(NULL, NULL);
    collect_numbers(brought, predecessor != NULL ? predecessor->column_numbers : NULL);
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        gpointer number = GINT_TO_POINTER(column->number);
        if (column->varies_by_contract && column->since_load > 0 &&
            !g_hash_table_contains(brought, number)) {
            g_hash_table_add(unexpected, number);
        }
    }
}

VvOk vv_load_bind(VvLoad *load) {
    g_autoptr(GHashTable) unexpected = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
    find_excused(load, unexpected, later);
    excuse_other_versions(load, unexpected);
    VvBinding binding = {
        .table = load->table,
        .settings = load->settings,
        .load = load->entry.load,
        .entity = load->delivery->entity,
        .unexpected = unexpected,
        .later = later,
        .contract = load->delivery->contract,
        .delivers = load->delivery->delivers,
    };
    return vv_input_bind(load->input, &binding, load->sql.error) &&
           vv_table_check(load->table, load->settings, load->sql.error);
}

char *vv_load_column_numbers(const VvLoad *load) {
    GString *numbers = g_string_new("");
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        if (column->stored != NULL && vv_input_has_column(load->input, column)) {
            g_string_append_printf(numbers, "%s%d", numbers->len > 0 ? "," : "", column->number);
        }
    }
    return g_string_free(numbers, FALSE);
}

/* Sets *unique to the first of the leading columns whose values all differ, if any. */
static VvOk find_unique_column(VvLoad *load, const char **unique) {
    const VvTable *table = load->table;
    guint count = MIN(table->key->len, KEY_CANDIDATES);
    for (guint i = 0; i < count; i++) {
        vv_scope_add_column(load->sql.scope, "candidates", load->sql.engine, table,
                            vv_table_column(table, table->key->pdata[i]));
    }
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(load, key_candidates));
    for (guint i = count; row != NULL && i-- > 0;) {
        *unique = vv_rows_flag(row, i) ? table->key->pdata[i] : *unique;
    }
    return row != NULL;
}

VvOk vv_load_warn_of_missing_key(VvLoad *load) {
    const VvTable *table = load->table;
    if (table->key_kind != VV_KEY_ALL_COLUMNS) {
        return true;
    }
    const char *unique = NULL;
    if (!find_unique_column(load, &unique)) {
        return false;
    }
    g_autofree char *hint =
        unique != NULL
            ? g_strdup_printf("%s is unique in this delivery; a key cannot be changed later, so "
                              "load into a new table with --key %s",
                              unique, unique)
            : g_strdup("if some columns identify a row, load into a new table with --key A,B");
    vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, hint,
              "%s has no key, so all columns are its key, and a changed row shows as one removed "
              "and one added",
              table->name);
    return true;
}
