/* Drives the Trino client without a warehouse, which takes many slow statements to make.
 *
 *   trino_probe URL ACTION SQL [ACTION SQL]...
 *
 * `run` and `bring` (into probe.brought) print a count. `query` prints the header and rows of a
 * user's query, and `duckdb` those of a query in the embedded DuckDB. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "base/connection.h"
#include "engine/embedded.h"
#include "engine/trino/trino.h"

static VvMonitor monitor;

static void interrupt(int signal_number G_GNUC_UNUSED) {
    atomic_store(&monitor.interrupted, true);
}

static void print_cell(const VarveRows *rows, size_t column) {
    size_t length = 0;
    const char *text = varve_rows_text(rows, column, &length);
    printf("%s", text == NULL ? "NULL" : "");
    for (size_t i = 0; text != NULL && i < length; i++) {
        putchar(text[i] == '\0' ? '@' : text[i]);
    }
}

static bool print_rows(VarveRows *fetched, VarveError *error) {
    g_autoptr(VarveRows) rows = fetched;
    size_t width = rows != NULL ? varve_rows_width(rows) : 0;
    for (size_t i = 0; i < width; i++) {
        printf("%s:%s%c", varve_rows_name(rows, i), vv_type_text(vv_rows_full_type(rows, i)).text,
               i + 1 < width ? '|' : '\n');
    }
    while (rows != NULL && varve_rows_next(rows, error)) {
        for (size_t i = 0; i < width; i++) {
            print_cell(rows, i);
            putchar(i + 1 < width ? '|' : '\n');
        }
    }
    return error->status == VARVE_OK;
}

static bool act(VvTrino *trino, VvEngine *embedded, char *const *step, VarveError *error) {
    if (g_str_equal(step[0], "query")) {
        return print_rows(vv_trino_fetch_untrusted(trino, step[1], error), error);
    }
    if (g_str_equal(step[0], "duckdb")) {
        return print_rows(vv_engine_fetch(embedded, step[1], error), error);
    }
    int64_t count = 0;
    bool succeeded = g_str_equal(step[0], "run")
                         ? vv_trino_run(trino, step[1], &count, error)
                         : vv_trino_bring(trino, "probe.brought", embedded, step[1], &count, error);
    return succeeded && printf("%" PRId64 "\n", count) > 0;
}

int main(int count, char **arguments) {
    if (count < 2 || signal(SIGTERM, interrupt) == SIG_ERR) {
        return VARVE_USAGE;
    }
    VarveError error = {0};
    g_autofree char *url = vv_location_expand(arguments[1], ".", &error);
    g_autoptr(VvEngine) embedded = url != NULL ? vv_embedded_open_scratch(&monitor, &error) : NULL;
    VvTrino *trino = embedded != NULL ? vv_trino_open(url, &monitor, &error) : NULL;
    bool succeeded = trino != NULL;
    if (succeeded) {
        vv_trino_stage_sweep(trino);
    }
    for (int i = 2; succeeded && i + 1 < count; i += 2) {
        succeeded = act(trino, embedded, arguments + i, &error);
    }
    if (!succeeded) {
        g_printerr("error: %s\nhint: %s\n", error.message, error.hint);
    }
    vv_trino_close(trino);
    return succeeded ? 0 : (int)error.status;
}
