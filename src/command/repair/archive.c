#include "command/repair/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/embedded.h"
#include "history/repair/repair.h"

static bool fail_on(const char *path, VarveError *error) {
    return vv_fail(error, VARVE_FAILURE, "%s: %s", path, g_strerror(errno));
}

/* An earlier archive may be all that is left of its versions, so none is replaced. */
static char *choose_path(const char *folder, const VvTable *table, VvTime before) {
    g_autofree char *stem = vv_table_stem(table);
    VvTimeText time = vv_time_text(before);
    g_strdelimit(g_strdelimit(time.text, " ", 'T'), ":", '-');
    char *path = g_strdup_printf("%s/%s_before_%s.parquet", folder, stem, time.text);
    for (int attempt = 2; g_file_test(path, G_FILE_TEST_EXISTS); attempt++) {
        g_free(path);
        path = g_strdup_printf("%s/%s_before_%s_%d.parquet", folder, stem, time.text, attempt);
    }
    return path;
}

/* By its descriptor, since DuckDB would take the name for a pattern. */
static VvOk count_rows(VvMonitor *monitor, int descriptor, int64_t *count, VarveError *error) {
    g_autoptr(VvEngine) scratch = vv_embedded_open_scratch(monitor, error);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", descriptor);
    return scratch != NULL && vv_sql_int(&(VvSql){scratch, NULL, error},
                                         SQL(prune, count_archived, VV_TEXT("path", path)), count);
}

/* With `count`, it is the file; else its folder. */
static VvOk secure(VvMonitor *monitor, const char *path, int64_t *count, VarveError *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_on(path, error);
    }
    const bool done = vv_step(error) && (fsync(descriptor) == 0 || fail_on(path, error)) &&
                      (count == NULL || count_rows(monitor, descriptor, count, error));
    close(descriptor);
    return done;
}

static VvOk write_rows(const VvSession *session, const VvTable *table, VvTime before,
                       const char *path, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_prune_stream(session->engine, table, before, error);
    return rows != NULL && varve_rows_write_parquet(rows, path, error) == VARVE_OK;
}

VvOk vv_archive_write(const VvSession *session, const VvTable *table, VvTime before,
                      const char *folder, GPtrArray *written, int64_t *count, VarveError *error) {
    VvMonitor *monitor = &session->varve->monitor;
    char *path = choose_path(folder, table, before);
    g_ptr_array_add(written, path);
    if ((g_mkdir_with_parents(folder, ACCESSPERMS) == 0 || fail_on(folder, error)) &&
        write_rows(session, table, before, path, error) && secure(monitor, path, count, error) &&
        secure(monitor, folder, NULL, error)) {
        return true;
    }
    vv_error_prefix(error, "cannot archive %s", table->name);
    return vv_hint(error, "nothing was deleted; --archive needs a folder that allows writing and "
                          "has room");
}
