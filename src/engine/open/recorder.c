#include "engine/recorder.h"

#include "engine/driver.h"

static const VvRecording *recording_of(const VvConnection *connection) {
    return (const VvRecording *)connection;
}

static bool run(VvConnection *connection, const char *sql, int64_t *affected,
                VarveError *error G_GNUC_UNUSED) {
    const VvRecording *recording = recording_of(connection);
    g_ptr_array_add(recording->statements, g_strdup(sql));
    if (affected != NULL) {
        *affected = 0;
    }
    return true;
}

static VarveRows *one_column(VarveType kind, const char *cell) {
    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "answer", (VvType){.kind = kind});
    if (cell != NULL) {
        vv_rows_add(rows, &cell);
    }
    return rows;
}

static VarveRows *fetch(VvConnection *connection, const char *sql G_GNUC_UNUSED,
                        VarveError *error G_GNUC_UNUSED) {
    return one_column(VARVE_TEXT, recording_of(connection)->answer);
}

static VarveRows *fetch_untrusted(VvConnection *connection G_GNUC_UNUSED,
                                  const char *sql G_GNUC_UNUSED, VarveError *error G_GNUC_UNUSED) {
    return one_column(VARVE_BOOLEAN, NULL);
}

static bool transaction(VvConnection *connection G_GNUC_UNUSED,
                        VvTransactionStep step G_GNUC_UNUSED, VarveError *error G_GNUC_UNUSED) {
    return true;
}

static void close_recorder(VvConnection *connection G_GNUC_UNUSED) {
}

static char *work_table(VvConnection *connection, const char *name) {
    const VvRecording *recording = recording_of(connection);
    return g_strconcat(recording->work_start, name, recording->work_end, NULL);
}

VvEngine *vv_recorder_open(const char *dialect, VvRecording *recording, VvMonitor *monitor) {
    VarveError ignored;
    const VvDialect *found = vv_dialect_named(dialect, &ignored);
    if (found == NULL) {
        return NULL;
    }
    const VvDialect printed = vv_dialect_in_script(found);
    const VvDriver driver = {.dialect = &printed,
                             .run = run,
                             .fetch = fetch,
                             .fetch_untrusted = fetch_untrusted,
                             .transaction = transaction,
                             .close = close_recorder,
                             .work_table = work_table};
    return vv_engine_new(&driver, &vv_duckdb_driver, (VvConnection *)recording,
                         &(VvEngineConfig){.monitor = monitor});
}
