#include "engine/cells.h"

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
    if (!appended || duckdb_appender_close(appender) != DuckDBSuccess) {
        duckdb_error_data problem = duckdb_appender_error_data(appender);
        vv_fail(sql->error, VARVE_FAILURE, "cannot collect the rows: %s",
                duckdb_error_data_message(problem));
        duckdb_destroy_error_data(&problem);
    }
    duckdb_appender_destroy(&appender);
    return sql->error->status == VARVE_OK;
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
