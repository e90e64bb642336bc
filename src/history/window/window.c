#include "history/window/window.h"

#include <inttypes.h>

#include "base/text.h"
#include "history/store/store.h"
#include "model/settings/settings.h"

/* The columns of window/overruled. */
enum { LOAD, IS_KEPT, KEY };

/* `items` leads from each column to its item of `windows`. */
static VvScope *find_item(const VvSql *sql, const VvTable *table, const VvColumn *column,
                          GHashTable *items) {
    if (!g_hash_table_contains(items, column)) {
        g_hash_table_insert(items, (void *)column,
                            vv_scope_add_column(sql->scope, "windows", sql->engine, table, column));
    }
    return g_hash_table_lookup(items, column);
}

static void add_bounds(const VvSql *sql, const VvTable *table, const VvLogEntry *entry,
                       GHashTable *items) {
    g_autoptr(VvSettings) roles = vv_settings_new();
    vv_ignore(vv_roles_decode(entry->roles, roles, &(unsigned){0}, &(VarveError){0}));
    const VvColumn *column = roles->window != NULL ? vv_table_column(table, roles->window) : NULL;
    if (column == NULL || column->stored == NULL) {
        return;
    }
    VvScope *bounds = vv_scope_item(find_item(sql, table, column, items), "bounds");
    vv_scope_int(bounds, "bounded_load", entry->load);
    vv_scope_time(bounds, "bounded_at", entry->stated_at);
    vv_scope_time(bounds, "bounded_delivery", entry->delivered_at);
    vv_scope_text(bounds, "lowest", roles->window_from);
    vv_scope_text(bounds, "bounded_entity", entry->entity);
}

bool vv_windows_bind(const VvSql *sql, const VvTable *table, const VvLog *log,
                     const VvLogEntry *withdrawn, VvTime time) {
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    vv_scope_list(sql->scope, "windows");
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry != withdrawn && vv_entry_is(entry, "window") && vv_entry_stands(log, entry) &&
            entry->stated_at > time) {
            add_bounds(sql, table, entry, items);
        }
    }
    const bool has_any = g_hash_table_size(items) > 0;
    vv_scope_list(sql->scope, "entity_columns");
    if (has_any && table->entity_column != NULL) {
        vv_scope_add_column(sql->scope, "entity_columns", sql->engine, table,
                            vv_table_column(table, table->entity_column));
    }
    return has_any;
}

VvOk vv_windows_check(const VvSql *sql, const VvLog *log, const char *subject, int64_t first_load) {
    g_autoptr(VarveRows) rows =
        vv_sql_all(sql, SQL(window, overruled, VV_INT("first_load", first_load)));
    if (!vv_rows_next(rows, sql->error)) {
        return vv_rows_ok(rows);
    }
    const int64_t load = vv_rows_int(rows, LOAD);
    const bool is_kept = vv_rows_flag(rows, IS_KEPT);
    g_autofree char *key = vv_excerpt(varve_rows_text(rows, KEY, NULL), -1);
    vv_fail(sql->error, VARVE_REFUSED,
            "%s would move the key %s %s the window of load %" PRId64 ", which has %s it", subject,
            key, is_kept ? "into" : "out of", load, is_kept ? "kept" : "removed");
    g_autofree char *loads = vv_log_list_standing(log, load);
    return vv_hint(
        sql->error,
        "undo %s, in that order; then run this again, and load those again with --at TIME", loads);
}
