#include "engine/sql.h"

#include "engine/driver.h"

/* Ends a statement that began at `started`: traces it, and names its template in an error. */
static bool finish(const VvSql *sql, const char *name, const char *text, gint64 started,
                   bool succeeded) {
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    vv_trace(monitor, started, name, text);
    if (!succeeded && !atomic_load(&monitor->interrupted)) {
        vv_error_prefix(sql->error, "in %s.sql", name);
    }
    return succeeded;
}

static bool run(const VvSql *sql, const char *name, const char *text, int64_t *affected) {
    gint64 started = g_get_monotonic_time();
    return text != NULL &&
           finish(sql, name, text, started, vv_engine_run(sql->engine, text, affected, sql->error));
}

static VarveRows *fetch(const VvSql *sql, const char *name, bool whole) {
    g_autofree char *text = vv_sql_render(sql, name);
    if (text == NULL) {
        return NULL;
    }
    gint64 started = g_get_monotonic_time();
    VarveRows *rows = vv_engine_fetch(sql->engine, text, sql->error);
    rows = whole ? vv_rows_detach(rows, sql->error) : rows;
    finish(sql, name, text, started, rows != NULL);
    return rows;
}

char *vv_sql_render(const VvSql *sql, const char *name) {
    return vv_template_render(vv_engine_dialect(sql->engine)->name, name, sql->scope, sql->error);
}

bool vv_sql_define(const VvSql *sql, const char *key, const char *name) {
    g_autofree char *text = vv_sql_render(sql, name);
    if (text != NULL) {
        vv_scope_sql(sql->scope, key, text);
    }
    return text != NULL;
}

bool vv_sql_run(const VvSql *sql, const char *name) {
    return vv_sql_run_counted(sql, name, NULL);
}

bool vv_sql_run_counted(const VvSql *sql, const char *name, int64_t *affected) {
    g_autofree char *text = vv_sql_render(sql, name);
    return run(sql, name, text, affected);
}

VarveRows *vv_sql_stream(const VvSql *sql, const char *name) {
    return fetch(sql, name, false);
}

VarveRows *vv_sql_all(const VvSql *sql, const char *name) {
    return fetch(sql, name, true);
}

VarveRows *vv_sql_row(const VvSql *sql, const char *name) {
    g_autoptr(VarveRows) rows = vv_sql_all(sql, name);
    if (rows != NULL && !varve_rows_next(rows, sql->error)) {
        vv_fail(sql->error, VARVE_FAILURE, "in %s.sql: the query gave no row", name);
        return NULL;
    }
    return g_steal_pointer(&rows);
}

bool vv_sql_int(const VvSql *sql, const char *name, int64_t *value) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, name);
    if (row != NULL) {
        *value = vv_rows_int(row, 0);
    }
    return row != NULL;
}

bool vv_sql_make(const VvSql *sql, const char *key, const char *name, int64_t *count) {
    g_autofree char *query = vv_sql_render(sql, name);
    if (query == NULL) {
        return false;
    }
    const char *table = vv_engine_work_table(sql->engine, key);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "table", table);
    vv_scope_sql(scope, "query", query);
    g_autofree char *text =
        vv_sql_render(&(VvSql){sql->engine, scope, sql->error}, "engine/make_work_table");
    if (!run(sql, name, text, count)) {
        return false;
    }
    vv_scope_sql(sql->scope, key, table);
    return true;
}

bool vv_sql_bring(const VvSql *sql, const char *key, const char *name, int64_t *count) {
    if (vv_engine_dialect(sql->engine)->is_embedded) {
        return vv_sql_make(sql, key, name, count);
    }
    g_autofree char *query =
        vv_template_render(vv_duckdb_driver.dialect.name, name, sql->scope, sql->error);
    if (query == NULL) {
        return false;
    }
    const char *table = vv_engine_work_table(sql->engine, key);
    vv_scope_sql(sql->scope, key, table);
    gint64 started = g_get_monotonic_time();
    return finish(sql, name, query, started,
                  vv_engine_bring(sql->engine, table, query, count, sql->error));
}
