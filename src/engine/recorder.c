#include "engine/recorder.h"

#include "engine/driver.h"

static VvTypeText respell(VvType type, const char *const names[VARVE_JSON + 1]) {
    VvTypeText text = vv_duckdb_driver.type(type);
    if (names[type.kind] != NULL) {
        g_strlcpy(text.text, names[type.kind], sizeof text.text);
    }
    return text;
}

static VvTypeText duckdb_type(VvType type) {
    return vv_duckdb_driver.type(type);
}

static VvTypeText postgres_type(VvType type) {
    return respell(type, (const char * [VARVE_JSON + 1]){[VARVE_TEXT] = "TEXT",
                                                         [VARVE_JSON] = "TEXT",
                                                         [VARVE_DOUBLE] = "DOUBLE PRECISION",
                                                         [VARVE_TIMESTAMP] = "TIMESTAMP(6)",
                                                         [VARVE_BINARY] = "BYTEA"});
}

static VvTypeText trino_type(VvType type) {
    return respell(type, (const char * [VARVE_JSON + 1]){
                             [VARVE_TIMESTAMP] = "TIMESTAMP(6)", [VARVE_BINARY] = "VARBINARY"});
}

/* The types that the templates also name are respelled with them, in engine/script_text.c. */
static VvTypeText tsql_type(VvType type) {
    return respell(type, (const char * [VARVE_JSON + 1]){[VARVE_DOUBLE] = "FLOAT(53)",
                                                         [VARVE_TIMESTAMP] = "TIMESTAMP(6)",
                                                         [VARVE_BINARY] = "VARBINARY(MAX)"});
}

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

#define RECORDS                                                                                    \
    .run = run, .fetch = fetch, .fetch_untrusted = fetch_untrusted, .transaction = transaction,    \
    .close = close_recorder, .work_table = work_table

/* The facts must be those of the real drivers: some decide how a table is stored. */
static const VvDriver RECORDERS[] = {
    {.dialect = {.name = "duckdb/script", .is_embedded = true, .has_table_functions = true},
     .type = duckdb_type,
     RECORDS},
    {.dialect = {.name = "postgres/script",
                 .has_table_functions = true,
                 .has_sha512 = true,
                 .max_columns = 1500},
     .type = postgres_type,
     RECORDS},
    {.dialect = {.name = "trino/script", .has_sha512 = true}, .type = trino_type, RECORDS},
    {.dialect = {.name = "tsql/script",
                 .has_table_functions = true,
                 .has_sha512 = true,
                 .max_columns = 1000},
     .type = tsql_type,
     RECORDS},
};

VvEngine *vv_recorder_open(const char *dialect, VvRecording *recording, VvMonitor *monitor) {
    g_autofree char *name = g_strconcat(dialect, "/script", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDERS); i++) {
        if (g_str_equal(RECORDERS[i].dialect.name, name)) {
            return vv_engine_open_with(&RECORDERS[i], recording, monitor);
        }
    }
    return NULL;
}
