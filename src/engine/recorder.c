#include "engine/recorder.h"

#include "engine/driver.h"

static bool run(void *connection, const char *sql, int64_t *affected,
                VarveError *error G_GNUC_UNUSED) {
    const VvRecording *recording = connection;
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

static VarveRows *fetch(void *connection, const char *sql G_GNUC_UNUSED,
                        VarveError *error G_GNUC_UNUSED) {
    return one_column(VARVE_TEXT, ((const VvRecording *)connection)->answer);
}

static VarveRows *fetch_untrusted(void *connection G_GNUC_UNUSED, const char *sql G_GNUC_UNUSED,
                                  VarveError *error G_GNUC_UNUSED) {
    return one_column(VARVE_BOOLEAN, NULL);
}

static bool transaction(void *connection G_GNUC_UNUSED, VvTransactionStep step G_GNUC_UNUSED,
                        VarveError *error G_GNUC_UNUSED) {
    return true;
}

static void close_recorder(void *connection G_GNUC_UNUSED) {
}

static char *work_table(void *connection, const char *name) {
    const VvRecording *recording = connection;
    return g_strconcat(recording->work_start, name, recording->work_end, NULL);
}

static const VvDriver RECORDER = {
    .run = run,
    .fetch = fetch,
    .fetch_untrusted = fetch_untrusted,
    .transaction = transaction,
    .close = close_recorder,
    .work_table = work_table,
};

VvEngine *vv_recorder_open(const char *dialect, VvRecording *recording, VvMonitor *monitor) {
    VarveError ignored;
    const VvDialect *found = vv_dialect_named(dialect, &ignored);
    if (found == NULL) {
        return NULL;
    }
    const VvDialect printed = vv_dialect_in_script(found);
    return vv_engine_open_with(&RECORDER, &printed, recording, monitor);
}
