/* Erases one column's values. The column itself stays, empty, so that nothing that reads it breaks.
 */
#include "base/text.h"
#include "history/erase/private.h"
#include "history/migrate/migrate.h"
#include "history/runs/runs.h"

static bool refuse_unknown(const VvTable *table, const char *name, VarveError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL) {
            g_ptr_array_add(names, column->name);
        }
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "table %s stores no column %s", table->name, shown);
    return vv_hint_choices(error, name, "columns", (const char *const *)names->pdata);
}

static VvOk check_column(const VvTable *table, const char *name, VarveError *error) {
    const VvColumn *column = vv_table_any_column(table, name);
    if (column == NULL || column->stored == NULL) {
        return refuse_unknown(table, name, error);
    }
    if (!vv_table_is_key(table, column)) {
        return true;
    }
    g_autofree char *word = vv_shell_word(table->name);
    vv_fail(error, VARVE_USAGE, "column %s is part of the key of %s", column->name, table->name);
    return vv_hint(error, "first give the table a key without it: `varve rebuild %s --key A,B`",
                   word);
}

static void add_names(GPtrArray *names, const VvColumn *column) {
    vv_names_add(names, column->name);
    vv_names_add(names, column->stored);
    for (guint i = 0; i < column->aliases->len; i++) {
        vv_names_add(names, column->aliases->pdata[i]);
    }
}

static bool was_same_column(const VvColumn *former, const VvColumn *column) {
    return vv_column_answers_to(column, former->name) ||
           g_str_equal(former->stored, column->stored) ||
           g_strcmp0(former->successor, column->stored) == 0;
}

/* The table's scope, with what column.sql asks for. */
static VvScope *column_scope(VvEngine *engine, const VvTable *table, const VvColumn *column) {
    g_autoptr(GPtrArray) storage = vv_strings_new();
    g_autoptr(GPtrArray) names = vv_strings_new();
    vv_names_add(storage, column->stored);
    add_names(names, column);
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *former = table->former->pdata[i];
        const VvColumn *user = vv_columns_find_stored(table->columns, former->stored);
        if (was_same_column(former, column) && (user == NULL || user == column)) {
            vv_names_add(storage, former->stored);
            add_names(names, former);
        }
    }
    VvScope *scope = vv_table_scope(engine, table);
    for (guint i = 0; i < storage->len; i++) {
        vv_scope_name(vv_scope_item(scope, "erased"), "column", storage->pdata[i]);
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *shown = vv_excerpt(names->pdata[i], -1);
        g_autofree char *label = g_strconcat("column ", shown, NULL);
        vv_scope_text(vv_scope_item(scope, "labels"), "label", label);
    }
    return scope;
}

VvOk vv_erase_column_count(VvEngine *engine, const VvTable *table, const char *name,
                           VvLogEntry *entry, VarveError *error) {
    if (!check_column(table, name, error)) {
        return false;
    }
    g_autoptr(VvScope) scope = column_scope(engine, table, vv_table_any_column(table, name));
    g_autoptr(VarveRows) row = vv_sql_row(&(VvSql){engine, scope, error}, SQL(column, count));
    if (row != NULL) {
        entry->rows = vv_rows_int(row, 0);
        entry->rejected = vv_rows_int(row, 1);
    }
    return row != NULL;
}

/* Hashes skip NULLs, so a row's new one is that of a table without the column. */
static char *render_hash_without(const VvSql *sql, const VvTable *table, const char *name) {
    g_autoptr(VvTable) rest = vv_table_copy(table);
    g_ptr_array_remove(rest->columns, vv_table_column(rest, name));
    g_autoptr(VvScope) scope = vv_table_scope(sql->engine, rest);
    return vv_sql_render(&(VvSql){sql->engine, scope, sql->error}, SQL(hash, row));
}

/* Its flags tell the entry from one that erased or lifted keys. */
static VvOk log_column(VvEngine *engine, const VvTable *table, const VvColumn *column,
                       VvLogEntry entry, VarveError *error) {
    g_autofree char *source = g_strconcat("column ", column->name, NULL);
    g_autoptr(GString) flags = g_string_new("");
    vv_flags_append(flags, "column", column->name);
    entry.source = source;
    entry.flags = flags->str;
    return vv_log_append_for(engine, table->name, &entry, error);
}

VvOk vv_erase_column(VvEngine *engine, VvTable *table, const char *name, VvLogEntry *entry,
                     VarveError *error) {
    const VvColumn *column = vv_table_any_column(table, name);
    g_autoptr(VvScope) scope = column_scope(engine, table, column);
    const VvSql sql = {engine, scope, error};
    g_autofree char *hash = render_hash_without(&sql, table, name);
    if (vv_table_find_erased(table, column) < 0) {
        g_ptr_array_add(table->erased_columns, g_strdup(column->name));
    }
    entry->mode = "erase";
    return hash != NULL && vv_sql_run(&sql, SQL(column, empty, VV_SQL("hash_without", hash))) &&
           vv_storage_pin_equal_neighbours(&sql) && vv_sql_run(&sql, SQL(column, redact_rejects)) &&
           vv_runs_forget_messages(engine, table->name, VV_NO_TIME, error) &&
           vv_catalogue_save_rehashed_table(engine, table, error) &&
           log_column(engine, table, column, *entry, error);
}

VvOk vv_erase_column_lift(VvEngine *engine, VvTable *table, const char *name, VvLogEntry *entry,
                          VarveError *error) {
    const VvColumn *column = vv_table_any_column(table, name);
    const int place = column != NULL ? vv_table_find_erased(table, column) : -1;
    if (column == NULL) {
        return refuse_unknown(table, name, error);
    }
    if (place < 0) {
        vv_fail(error, VARVE_USAGE, "column %s of %s is not erased", column->name, table->name);
        return vv_hint(error, "to erase it, pass --yes in place of --lift");
    }
    g_ptr_array_remove_index(table->erased_columns, (guint)place);
    entry->mode = "lift";
    return vv_catalogue_save_table(engine, table, error) &&
           log_column(engine, table, column, *entry, error);
}

int64_t vv_erase_column_find(const VvTable *table, const VvLog *log, const char *name) {
    const VvColumn *column = vv_table_any_column(table, name);
    for (guint i = log->entries->len; vv_table_find_erased(table, column) >= 0 && i-- > 0;) {
        g_autofree char *erased = vv_entry_flag(vv_log_entry(log, i), "column");
        if (vv_column_answers_to(column, erased)) {
            return vv_log_entry(log, i)->load;
        }
    }
    return 0;
}
