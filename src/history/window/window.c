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

static VvSettings *roles_of(const VvLogEntry *entry) {
    VvSettings *roles = vv_settings_new();
    vv_ignore(vv_roles_decode(entry->roles, roles, &(unsigned){0}, &(VarveError){0}));
    return roles;
}

static const VvColumn *find_column(const VvTable *table, const char *name) {
    const VvColumn *column = name != NULL ? vv_table_column(table, name) : NULL;
    return column != NULL && column->stored != NULL ? column : NULL;
}

static void add_bounds(const VvSql *sql, const VvTable *table, const VvLogEntry *entry,
                       GHashTable *items) {
    g_autoptr(VvSettings) roles = roles_of(entry);
    const VvColumn *column = find_column(table, roles->window);
    if (column == NULL) {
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

static VvOk hint_order(VarveError *error, const VvLog *log, int64_t first) {
    g_autofree char *loads = vv_log_list_standing(log, first);
    return vv_hint(
        error, "undo %s, in that order; then run this again, and load those again with --at TIME",
        loads);
}

static const VvColumn *find_bound(const VvTable *table, const VvLogEntry *entry) {
    g_autoptr(VvSettings) roles = vv_entry_is(entry, "window") ? roles_of(entry) : NULL;
    return roles != NULL ? find_column(table, roles->window) : NULL;
}

static bool follows(const VvLog *log, const VvLogEntry *entry, VvLateWrite write) {
    return entry->load != write.entry->load && entry->stated_at > write.time &&
           vv_entry_stands(log, entry) && vv_entry_shares_entity(entry, write.entry->entity);
}

/* The place in the log of the write, or of the first load that follows it; else the log's end. */
static guint find_first_concerned(const VvLog *log, VvLateWrite write) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load == write.entry->load || follows(log, entry, write)) {
            return i;
        }
    }
    return log->entries->len;
}

static VvOk refuse_order(VarveError *error, const VvLog *log, VvLateWrite write, int64_t later,
                         const VvColumn *column) {
    vv_fail(error, VARVE_REFUSED,
            "%s comes before load %" PRId64 ", but the window's column %s has been untracked, "
            "so its values of that time are not known",
            write.subject, later, column->name);
    return hint_order(error, log, later);
}

VvOk vv_windows_check_order(const VvSql *sql, const VvTable *table, const VvLog *log,
                            VvLateWrite write) {
    const VvColumn *own = find_column(table, write.window);
    const guint first = find_first_concerned(log, write);
    g_autoptr(GArray) revisions = NULL;
    for (guint i = first; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (!follows(log, entry, write)) {
            continue;
        }
        const VvColumn *column = own != NULL ? own : find_bound(table, entry);
        if (column == NULL) {
            continue;
        }
        revisions =
            revisions != NULL ? revisions : vv_revisions_read(sql->engine, table->name, sql->error);
        if (revisions == NULL) {
            return false;
        }
        if (vv_table_on_change(table, column) != VV_ON_VERSION ||
            vv_revisions_left_untracked(revisions, vv_log_entry(log, first), column)) {
            return refuse_order(sql->error, log, write, entry->load, column);
        }
    }
    return true;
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
    return hint_order(sql->error, log, load);
}
