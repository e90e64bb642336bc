/* A table's rows and columns, as seen from a place on both time axes. */
#include <string.h>

#include "base/text.h"
#include "history/ask/private.h"

char *vv_render_rows(const VvSql *sql, VvViewpoint viewpoint, const char *versions) {
    const bool has_parameter = viewpoint.parameter != NULL;
    char *rows = vv_sql_render(
        sql, SQL(ask, rows_at, VV_INT("known_at", viewpoint.known_at),
                 VV_FLAG("looks_back", viewpoint.known_at != VV_KNOWN_NOW),
                 VV_FLAG("has_time", has_parameter || viewpoint.at != VV_NO_TIME),
                 has_parameter ? VV_SQL("at", viewpoint.parameter) : VV_TIME("at", viewpoint.at),
                 versions != NULL ? VV_SQL("versions", versions) : (VvArgument){0}));
    return rows != NULL ? g_strchomp(rows) : NULL;
}

static VvOk define_rows(const VvSql *sql, const char *key, VvViewpoint viewpoint,
                        const char *versions) {
    g_autofree char *rows = vv_render_rows(sql, viewpoint, versions);
    if (rows != NULL) {
        vv_scope_sql(sql->scope, key, rows);
    }
    return rows != NULL;
}

VvOk vv_define_rows(const VvSql *sql, const char *key, VvViewpoint viewpoint) {
    return define_rows(sql, key, viewpoint, NULL);
}

/* DuckDB is quicker with several scans, but each has buffers for every column. */
bool vv_scans_apart(const VvSql *sql, const VvTable *table) {
    enum { MOST_COLUMNS_APART = 100 };
    return vv_engine_dialect(sql->engine)->is_embedded && table->columns->len <= MOST_COLUMNS_APART;
}

VvStatement vv_moved_by_loads(const VvSql *sql, const VvTable *table, VvLoadSpan loads) {
    const VvArgument early = VV_INT("early", loads.early);
    const VvArgument late = VV_INT("late", loads.late);
    return vv_scans_apart(sql, table) ? SQL(ask, moved_by_loads_apart, early, late)
                                      : SQL(ask, moved_by_loads, early, late);
}

VvOk vv_define_moved_rows(const VvSql *sql, const VvTable *table, const char *key,
                          VvViewpoint viewpoint, VvLoadSpan loads) {
    if (loads.late == 0) {
        return vv_define_rows(sql, key, viewpoint);
    }
    g_autofree char *moved = vv_sql_render(sql, vv_moved_by_loads(sql, table, loads));
    return moved != NULL && define_rows(sql, key, viewpoint, moved);
}

static int64_t first_load(const VvTable *table) {
    int64_t first = VV_KNOWN_NOW;
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && column->since_load > 0) {
            first = MIN(first, column->since_load);
        }
    }
    return first;
}

static bool has_pair(const GPtrArray *names, const char *prefix) {
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0 &&
            vv_names_find(names, name + strlen(prefix)) >= 0) {
            return true;
        }
    }
    return false;
}

char *vv_old_prefix(const GPtrArray *names) {
    GString *prefix = g_string_new("_old_");
    while (has_pair(names, prefix->str)) {
        g_string_prepend_c(prefix, '_');
    }
    return g_string_free(prefix, FALSE);
}

char *vv_table_old_prefix(const VvTable *table) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        g_ptr_array_add(names, column->name);
        g_ptr_array_extend(names, column->contract_names, NULL, NULL);
    }
    return vv_old_prefix(names);
}

typedef struct {
    const VvSql *sql;
    const VvTable *table;
    const char *old_prefix;
    bool is_view;
} Showing;

/* `place` tells the names of one column apart. */
static void show_name(const Showing *showing, const VvColumn *column, const char *name,
                      guint place) {
    const VvSql *sql = showing->sql;
    const VvTable *table = showing->table;
    VvScope *item = vv_scope_add_column(sql->scope, "shown", sql->engine, table, column);
    if (showing->is_view) {
        vv_scope_as_shown(item, sql->engine, table, column);
    }
    guint position = 0; /* a former column may have the number of another */
    g_ptr_array_find(table->columns, column, &position);
    position++;
    g_autofree char *old_name = g_strconcat(showing->old_prefix, name, NULL);
    g_autofree char *old_column = g_strdup_printf("_before_%u_%u", position, place);
    vv_scope_name(item, "name", name);
    vv_scope_name(item, "old_name", old_name);
    vv_scope_name(item, "old_column", old_column);
}

static void show_column(const Showing *showing, const VvColumn *column) {
    show_name(showing, column, column->name, 0);
    for (guint i = 0; i < column->contract_names->len; i++) {
        if (!vv_name_equal(column->contract_names->pdata[i], column->name)) {
            show_name(showing, column, column->contract_names->pdata[i], i + 1);
        }
    }
}

/* Before its first load a table has no rows, and shows the columns that it began with. */
static bool is_shown(const VvTable *table, const VvColumn *column, int64_t known_at) {
    return column->stored != NULL &&
           (column->since_load <= known_at || column->since_load <= first_load(table));
}

bool vv_is_compared(const VvTable *table, const VvColumn *column, int64_t known_at) {
    return is_shown(table, column, known_at) && !vv_table_is_key(table, column) &&
           vv_table_on_change(table, column) == VV_ON_VERSION;
}

static void scope_columns(const VvSql *sql, const VvTable *table, int64_t known_at, bool is_view) {
    g_autofree char *old_prefix = vv_table_old_prefix(table);
    vv_scope_flag(sql->scope, "looks_back", known_at != VV_KNOWN_NOW);
    vv_scope_int(sql->scope, "known_at", known_at);
    vv_scope_list(sql->scope, "shown");
    vv_scope_list(sql->scope, "compared");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (is_shown(table, column, known_at)) {
            show_column(&(Showing){sql, table, old_prefix, is_view}, column);
        }
        if (vv_is_compared(table, column, known_at)) {
            vv_scope_add_column(sql->scope, "compared", sql->engine, table, column);
        }
    }
}

void vv_scope_knowledge(const VvSql *sql, const VvTable *table, int64_t known_at) {
    scope_columns(sql, table, known_at, false);
}

void vv_scope_comparison(const VvSql *sql, const VvTable *table, VvLoadSpan loads) {
    const bool by_value = vv_table_is_hashed_anew(table, loads.early, loads.late);
    vv_scope_list(sql->scope, "by_value");
    for (guint i = 0; by_value && i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (vv_is_compared(table, column, loads.late)) {
            vv_scope_add_column(sql->scope, "by_value", sql->engine, table, column);
        }
    }
}

void vv_scope_views(const VvSql *sql, const VvTable *table) {
    scope_columns(sql, table, VV_KNOWN_NOW, true);
}
