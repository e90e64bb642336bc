#include "engine/sql.h"

#include <string.h>

#include "engine/driver.h"

/* Ends a statement that began at `started`: traces it, and names it in an error. */
static VvOk finish(const VvSql *sql, const char *name, const char *text, gint64 started,
                   bool succeeded) {
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    vv_trace(monitor, started, name, text);
    if (!succeeded && !atomic_load(&monitor->interrupted)) {
        vv_error_prefix(sql->error, "in %s", name);
    }
    return succeeded;
}

static VvOk run(const VvSql *sql, const char *name, const char *text, int64_t *affected) {
    gint64 started = g_get_monotonic_time();
    return text != NULL &&
           finish(sql, name, text, started, vv_engine_run(sql->engine, text, affected, sql->error));
}

static VarveRows *fetch(const VvSql *sql, VvStatement query, bool whole) {
    g_autofree char *text = vv_sql_render(sql, query);
    if (text == NULL) {
        return NULL;
    }
    gint64 started = g_get_monotonic_time();
    VarveRows *rows = vv_engine_fetch(sql->engine, text, sql->error);
    rows = whole ? vv_rows_detach(rows, sql->error) : rows;
    return finish(sql, query.name, text, started, rows != NULL) ? rows : NULL;
}

char *vv_sql_render(const VvSql *sql, VvStatement statement) {
    return vv_template_render(vv_engine_dialect(sql->engine)->name, statement, sql->scope,
                              sql->error);
}

VvOk vv_sql_define(const VvSql *sql, const char *key, VvStatement statement) {
    g_autofree char *text = vv_sql_render(sql, statement);
    if (text != NULL) {
        vv_scope_sql(sql->scope, key, text);
    }
    return text != NULL;
}

VvOk vv_sql_run(const VvSql *sql, VvStatement statement) {
    return vv_sql_run_counted(sql, statement, NULL);
}

VvOk vv_sql_run_counted(const VvSql *sql, VvStatement statement, int64_t *affected) {
    g_autofree char *text = vv_sql_render(sql, statement);
    const bool is_empty = text != NULL && text[strspn(text, " \n")] == '\0';
    return is_empty || run(sql, statement.name, text, affected);
}

VarveRows *vv_sql_stream(const VvSql *sql, VvStatement query) {
    return fetch(sql, query, false);
}

VarveRows *vv_sql_all(const VvSql *sql, VvStatement query) {
    return fetch(sql, query, true);
}

VarveRows *vv_sql_row(const VvSql *sql, VvStatement query) {
    g_autoptr(VarveRows) rows = vv_sql_all(sql, query);
    if (rows != NULL && !vv_rows_next(rows, sql->error)) {
        vv_fail(sql->error, VARVE_FAILURE, "in %s: the query gave no row", query.name);
        return NULL;
    }
    return g_steal_pointer(&rows);
}

VvOk vv_sql_int(const VvSql *sql, VvStatement query, int64_t *value) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, query);
    if (row != NULL) {
        *value = vv_rows_int(row, 0);
    }
    return row != NULL;
}

/* Puts the query's work table into the scope, and returns the SQL that names it, or NULL. */
static const char *name_work_table(const VvSql *sql, const char *dialect, VvStatement query) {
    const char *key = vv_statement_makes(dialect, query);
    if (key == NULL) {
        vv_fail(sql->error, VARVE_FAILURE, "the statement %s has no `-- makes:` line", query.name);
        return NULL;
    }
    const char *table = vv_engine_work_table(sql->engine, key);
    vv_scope_sql(sql->scope, key, table);
    return table;
}

VvOk vv_sql_make(const VvSql *sql, VvStatement query, int64_t *count) {
    g_autofree char *rows = vv_sql_render(sql, query);
    const char *dialect = vv_engine_dialect(sql->engine)->name;
    const char *table = rows != NULL ? name_work_table(sql, dialect, query) : NULL;
    if (table == NULL) {
        return false;
    }
    const bool refills =
        vv_engine_note_maker(sql->engine, table, query.name) && strstr(rows, table) == NULL;
    g_autofree char *text = vv_sql_render(
        sql, refills ? SQL(tuning, refill_work_table, VV_SQL("table", table), VV_SQL("query", rows))
                     : SQL(engine, make_work_table, VV_SQL("table", table), VV_SQL("query", rows)));
    gint64 started = g_get_monotonic_time();
    return text != NULL && finish(sql, query.name, text, started,
                                  vv_engine_run_on_work(sql->engine, text, count, sql->error));
}

VvOk vv_sql_bring(const VvSql *sql, VvStatement query, int64_t *count) {
    if (vv_engine_dialect(sql->engine)->is_embedded) {
        return vv_sql_make(sql, query, count);
    }
    const char *embedded = vv_duckdb_dialect.name;
    g_autofree char *rows = vv_template_render(embedded, query, sql->scope, sql->error);
    const char *table = rows != NULL ? name_work_table(sql, embedded, query) : NULL;
    if (table == NULL) {
        return false;
    }
    gint64 started = g_get_monotonic_time();
    return finish(sql, query.name, rows, started,
                  vv_engine_bring(sql->engine, table, rows, count, sql->error));
}
