/* The library writes Parquet only to a path, so it goes to a private folder and is copied from
 * there. That serves files, pipes and devices alike. */
#include <errno.h>
#include <unistd.h>

#include "cli/console/console.h"
#include "cli/output/printer.h"

static bool fail_on(const char *path, VarveError *error) {
    return vv_fail(error, VARVE_FAILURE, "cannot use the temporary path %s: %s", path,
                   g_strerror(errno));
}

static VvOk copy_out(Printer *printer, const char *path) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return fail_on(path, printer->error);
    }
    char block[BUFSIZ];
    bool is_sound = true;
    while (is_sound && !feof(file)) {
        size_t length = fread(block, 1, sizeof block, file);
        is_sound = (!ferror(file) || fail_on(path, printer->error)) &&
                   (!printer->stops_on_signal || signals_check(printer->error)) &&
                   destination_write(printer->destination, block, length, printer->error);
    }
    (void)fclose(file);
    return is_sound;
}

VvOk print_parquet(Printer *printer) {
    /* Beside the result if that is a file: the system's temporary folder may be small. */
    const char *result = printer->destination->final_path;
    g_autofree char *parent =
        result != NULL ? g_path_get_dirname(result) : g_strdup(g_get_tmp_dir());
    g_autofree char *folder = g_build_filename(parent, ".varve-XXXXXX", NULL);
    if (g_mkdtemp(folder) == NULL) {
        return fail_on(folder, printer->error);
    }
    g_autofree char *path = g_build_filename(folder, "rows.parquet", NULL);
    bool was_written = varve_rows_write_parquet(printer->rows, path, printer->error) == VARVE_OK &&
                       copy_out(printer, path);
    unlink(path);
    rmdir(folder);
    return was_written;
}
