/* Takes rows of any origin into a table of text cells, and by way of that into Parquet or vectors.
 */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "engine/duckdb/files.h"
#include "engine/embedded.h"
#include "engine/sql.h"

static bool append_row(duckdb_appender appender, const VarveRows *rows) {
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        size_t length = 0;
        const char *text = varve_rows_text(rows, i, &length);
        duckdb_state state = text == NULL ? duckdb_append_null(appender)
                                          : duckdb_append_varchar_length(appender, text, length);
        if (state != DuckDBSuccess) {
            return false;
        }
    }
    return duckdb_appender_end_row(appender) == DuckDBSuccess;
}

static VvOk fill_cells(const VvSql *sql, VarveRows *rows) {
    duckdb_appender appender = NULL;
    bool appended = duckdb_appender_create(vv_embedded_connection(sql->engine), NULL, "cells",
                                           &appender) == DuckDBSuccess;
    while (appended && varve_rows_next(rows, sql->error)) {
        appended = append_row(appender, rows);
    }
    appended = appended && duckdb_appender_close(appender) == DuckDBSuccess;
    if (!appended) {
        duckdb_error_data problem = duckdb_appender_error_data(appender);
        vv_fail(sql->error, VARVE_FAILURE, "cannot collect the rows: %s",
                duckdb_error_data_message(problem));
        duckdb_destroy_error_data(&problem);
    }
    duckdb_appender_destroy(&appender);
    return appended && vv_rows_ok(rows);
}

VvOk vv_cells_fill(VvEngine *embedded, VarveRows *rows, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {embedded, scope, error};
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        g_autofree char *column = g_strdup_printf("cell%zu", i);
        vv_scope_name(vv_scope_item(scope, "columns"), "column", column);
    }
    return vv_sql_run(&sql, SQL(engine, create_cells)) && fill_cells(&sql, rows);
}

static bool is_unbounded(VvType type) {
    return type.kind == VARVE_DECIMAL && type.precision == 0;
}

/* For transfer/typed_cells. */
static void describe_column(const VvSql *sql, size_t position, const char *name, VvType type) {
    if (is_unbounded(type)) {
        type.kind = VARVE_TEXT; /* no decimal is sure to hold it */
    }
    VvTypeText spelling =
        type.kind == VARVE_JSON ? (VvTypeText){"JSON"} : vv_engine_type(sql->engine, type);
    g_autofree char *cell = g_strdup_printf("cell%zu", position);
    VvScope *item = vv_scope_item(sql->scope, "columns");
    vv_scope_name(item, "cell", cell);
    vv_scope_name(item, "column", name != NULL ? name : cell);
    vv_scope_sql(item, "type", spelling.text);
    vv_scope_flag(item, "is_binary", type.kind == VARVE_BINARY);
}

/* Gives an unbounded decimal the scale of its values, if one decimal holds them all. */
static VvOk bound(const VvSql *sql, size_t position, VvType *type) {
    enum { WIDEST_DECIMAL = 38 };
    g_autofree char *cell = g_strdup_printf("cell%zu", position);
    int64_t scale = 0;
    if (!vv_sql_int(sql, SQL(engine, scale_of_cells, VV_NAME("cell", cell)), &scale)) {
        return false;
    }
    *type = scale >= 0 ? (VvType){VARVE_DECIMAL, WIDEST_DECIMAL, (int)scale} : *type;
    return true;
}

VarveRows *vv_cells_typed(VarveRows *rows, VarveError *error) {
    static VvMonitor never_interrupted;
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(&never_interrupted, error);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    if (engine == NULL || !vv_cells_fill(engine, rows, error)) {
        return NULL;
    }
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        VvType type = vv_rows_full_type(rows, i);
        if (is_unbounded(type) && !bound(&sql, i, &type)) {
            return NULL;
        }
        describe_column(&sql, i, NULL, type);
    }
    VarveRows *typed = vv_sql_stream(&sql, SQL(transfer, typed_cells));
    if (typed != NULL) {
        vv_rows_keep(typed, g_steal_pointer(&engine), (GDestroyNotify)vv_engine_close);
    }
    return typed;
}

static VvOk write_rows(VarveRows *rows, const char *path, VarveError *error) {
    VvMonitor monitor = {0};
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(&monitor, error);
    if (engine == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        describe_column(&sql, i, varve_rows_name(rows, i), vv_rows_full_type(rows, i));
    }
    return vv_cells_fill(engine, rows, error) &&
           vv_sql_run(&sql, SQL(engine, write_parquet, VV_TEXT("path", path)));
}

static bool fail_to_write(VarveError *error, const char *path) {
    return vv_fail(error, VARVE_FAILURE, "cannot write %s: %s", path, g_strerror(errno));
}

VarveStatus varve_rows_write_parquet(VarveRows *rows, const char *path, VarveError *error) {
    vv_error_clear(error);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        vv_fail(error, VARVE_USAGE, "cannot write Parquet to %s: it is not a regular file", path);
        return error->status;
    }
    g_autofree char *target = vv_absolute_path(path);
    g_autofree char *draft = g_strconcat(target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        fail_to_write(error, path);
        return error->status;
    }
    g_close(descriptor, NULL);
    if (!write_rows(rows, draft, error) ||
        !(g_rename(draft, target) == 0 || fail_to_write(error, path))) {
        g_unlink(draft);
    }
    return error->status;
}
