/* Rows of any origin become Parquet by way of a table of text cells in a scratch DuckDB. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "engine/cells.h"
#include "engine/duckdb/files.h"
#include "engine/embedded.h"
#include "engine/sql.h"

static void describe_columns(const VvSql *sql, const VarveRows *rows) {
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        VvType type = vv_rows_full_type(rows, i);
        if (type.kind == VARVE_DECIMAL && type.precision == 0) {
            type.kind = VARVE_TEXT; /* no decimal is sure to hold it */
        }
        VvTypeText spelling =
            type.kind == VARVE_JSON ? (VvTypeText){"JSON"} : vv_engine_type(sql->engine, type);
        g_autofree char *column = g_strdup_printf("cell%zu", i);
        VvScope *item = vv_scope_item(sql->scope, "columns");
        vv_scope_name(item, "column", column);
        vv_scope_name(item, "name", varve_rows_name(rows, i));
        vv_scope_sql(item, "type", spelling.text);
        vv_scope_flag(item, "is_binary", type.kind == VARVE_BINARY);
    }
}

static VvOk write_rows(VarveRows *rows, const char *path, VarveError *error) {
    VvMonitor monitor = {0};
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(&monitor, error);
    if (engine == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    VvSql sql = {engine, scope, error};
    describe_columns(&sql, rows);
    vv_scope_text(scope, "path", path);
    return vv_cells_fill(engine, rows, error) && vv_sql_run(&sql, SQL(engine, write_parquet));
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
