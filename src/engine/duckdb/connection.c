#include "engine/duckdb/connection.h"

#include <string.h>

static VvOk start_instance(VvDuck *duck, const VvEngineConfig *config, const char *spill_path,
                           VarveError *error) {
    int64_t limit = vv_embedded_share(vv_config_memory(config));
    g_autofree char *memory_limit = g_strdup_printf("%" G_GINT64_FORMAT "B", limit);
    const char *const settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"memory_limit", memory_limit},
        {"temp_directory", spill_path},
        /* Of new files. Each column that gets rows takes two blocks until the next checkpoint, and
         * each table at least one on disk. Below this size, large tables compress far worse. */
        {"default_block_size", "65536"},
        {"preserve_insertion_order", config->access == VV_READ ? "true" : "false"},
    };
    duckdb_config options = NULL;
    bool started = duckdb_create_config(&options) == DuckDBSuccess;
    for (size_t i = 0; started && i < G_N_ELEMENTS(settings); i++) {
        started = duckdb_set_config(options, settings[i][0], settings[i][1]) == DuckDBSuccess;
    }
    char *problem = NULL;
    started = started &&
              duckdb_open_ext(NULL, &duck->database, options, &problem) == DuckDBSuccess &&
              duckdb_connect(duck->database, &duck->connection) == DuckDBSuccess &&
              vv_duck_define_hashes(duck->connection) && vv_duck_define_marks(duck) &&
              vv_duck_define_pace(duck);
    if (!started) {
        vv_fail(error, VARVE_FAILURE, "cannot start DuckDB %s: %s", duckdb_library_version(),
                problem != NULL ? problem : "it refuses varve's settings or functions");
    }
    duckdb_free(problem);
    duckdb_destroy_config(&options);
    return started;
}

VvDuck *vv_duck_connect(const VvEngineConfig *config, const char *spill_path, VarveError *error) {
    VvDuck *duck = g_new0(VvDuck, 1);
    duck->monitor = config->monitor;
    duck->own_lock = -1;
    g_mutex_init(&duck->pace_lock);
    if (!start_instance(duck, config, spill_path, error) ||
        !vv_duck_run_template(duck, SQL(engine, set_zone), NULL, error) ||
        !vv_duck_run_template(duck, SQL(engine, set_calendar), NULL, error)) {
        vv_duck_disconnect(duck);
        return NULL;
    }
    return duck;
}

void vv_duck_disconnect(VvDuck *duck) {
    duckdb_disconnect(&duck->connection);
    duckdb_close(&duck->database);
    g_clear_pointer(&duck->marks, g_array_unref);
    g_mutex_clear(&duck->pace_lock);
    g_free(duck);
}

bool vv_duck_fail(VvMonitor *monitor, const char *message, VarveError *error) {
    message = message != NULL ? message : "DuckDB failed without a message";
    if (!vv_may_continue(monitor, error)) {
        return false;
    }
    if (strstr(message, "Out of Memory Error") != NULL ||
        strstr(message, "Failed to commit: failed to allocate") != NULL) {
        /* The later lines advise on DuckDB settings that users cannot reach. */
        vv_fail(error, VARVE_FAILURE, "%.*s", (int)strcspn(message, "\n"), message);
        return vv_hint(error, "allow more with --memory, such as --memory 8GB");
    }
    vv_fail(error, VARVE_FAILURE, "%s", message);
    return strstr(message, "Corrupt database file: computed checksum") != NULL &&
           vv_hint(error, "keep the file and its .wal. Restore a backup, or if a write was "
                          "killed, follow \"A torn DuckDB file\" in the manual's "
                          "how-to/copy-a-warehouse.md");
}

/* duckdb_rows_changed leaves out CREATE TABLE AS, whose result holds the count all the same. */
static int64_t rows_written(duckdb_result *result) {
    bool is_create = duckdb_result_statement_type(*result) == DUCKDB_STATEMENT_TYPE_CREATE;
    return is_create ? duckdb_value_int64(result, 0, 0) : (int64_t)duckdb_rows_changed(result);
}

VvOk vv_duck_run(VvDuck *duck, const char *sql, int64_t *affected, VarveError *error) {
    duckdb_result result;
    duck->statements++;
    bool succeeded = duckdb_query(duck->connection, sql, &result) == DuckDBSuccess;
    if (!succeeded) {
        vv_duck_fail(duck->monitor, duckdb_result_error(&result), error);
    } else if (affected != NULL) {
        *affected = rows_written(&result);
    }
    duckdb_destroy_result(&result);
    return succeeded;
}

VvOk vv_duck_run_template(VvDuck *duck, VvStatement statement, const VvScope *scope,
                          VarveError *error) {
    g_autofree char *sql = vv_template_render(vv_duckdb_dialect.name, statement, scope, error);
    return sql != NULL && vv_duck_run(duck, sql, NULL, error);
}
