/* Opens and closes the warehouse file, attached to an instance in memory. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/duckdb/connection.h"
#include "engine/duckdb/files.h"

#define RETRY_EVERY (50 * G_TIME_SPAN_MILLISECOND)

typedef enum { ATTACHED, BUSY, BUSY_HERE, REPLACED, FAILED } Outcome;

static VvOk attach(VvDuck *duck, const char *path, bool read_only, VarveError *error) {
    const VvArgument file = VV_TEXT("path", path);
    return vv_duck_run_template(
        duck, read_only ? SQL(engine, attach_read_only, file) : SQL(engine, attach, file), NULL,
        error);
}

static Outcome attach_absent(VvDuck *duck, const VvEngineConfig *config, const char *path,
                             VarveError *error) {
    if (config->access == VV_READ) {
        vv_fail(error, VARVE_FAILURE, "there is no warehouse at %s", config->location);
        vv_hint(error, "`varve load` creates one; to use another, pass --db or set VARVE_DB");
        return FAILED;
    }
    duck->is_unused = config->access == VV_WRITE;
    return attach(duck, duck->is_unused ? path : ":memory:", false, error) ? ATTACHED : FAILED;
}

static bool is_same_file(const char *path, const struct stat *before) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_dev == before->st_dev && now.st_ino == before->st_ino;
}

/* The lock may have been won on a file that its creator removed a moment before. */
static Outcome attach_present(VvDuck *duck, const VvEngineConfig *config, const char *path,
                              const struct stat *before, VarveError *error) {
    if (!S_ISREG(before->st_mode)) {
        vv_fail(error, VARVE_FAILURE, "the warehouse %s is not a file", config->location);
        vv_hint(error, "give the path of a DuckDB file, such as --db warehouse.duckdb");
        return FAILED;
    }
    bool attached = attach(duck, path, config->access == VV_READ, error);
    if (!is_same_file(path, before)) {
        return !attached || vv_duck_run_template(duck, SQL(engine, detach), NULL, error) ? REPLACED
                                                                                         : FAILED;
    }
    return attached ? ATTACHED : FAILED;
}

/* A kill or a full disk may leave one, which DuckDB would refuse for ever. */
static void remove_stub(const VvEngineConfig *config, const char *path, int folder_lock) {
    if (config->access == VV_WRITE && folder_lock >= 0 && vv_is_stub(path)) {
        unlink(path);
    }
}

static Outcome attach_claimed(VvDuck *duck, const VvEngineConfig *config, const char *path,
                              VarveError *error) {
    struct stat status;
    /* DuckDB creates a file before it locks it, so two creators must not meet. */
    bool may_be_new = stat(path, &status) != 0 || vv_is_stub(path);
    int folder_lock = may_be_new ? vv_lock_folder(path) : -1;
    remove_stub(config, path, folder_lock);
    Outcome outcome = FAILED;
    duck->is_unused = false;
    const bool is_stub = may_be_new && config->access != VV_WRITE && vv_is_stub(path);
    if (!is_stub && stat(path, &status) == 0) {
        outcome = attach_present(duck, config, path, &status, error);
    } else if (is_stub || errno == ENOENT) {
        outcome = attach_absent(duck, config, path, error);
    } else {
        vv_fail(error, VARVE_FAILURE, "cannot open the warehouse %s: %s", config->location,
                g_strerror(errno));
    }
    remove_stub(config, path, folder_lock);
    vv_unlock(folder_lock);
    bool is_locked = outcome == FAILED && strstr(error->message, "Conflicting lock") != NULL;
    return is_locked ? BUSY : outcome;
}

static Outcome try_attach(VvDuck *duck, const VvEngineConfig *config, const char *path,
                          VarveError *error) {
    const bool writes = config->access != VV_READ;
    if (!vv_path_claim(path, writes)) {
        return BUSY_HERE;
    }
    const Outcome outcome = vv_path_is_locked_here(path, writes)
                                ? BUSY_HERE
                                : attach_claimed(duck, config, path, error);
    if (outcome != ATTACHED) {
        vv_path_release(path);
    }
    return outcome;
}

static bool has_failed_to_replay(const VarveError *error) {
    return strstr(error->message, "Failure while replaying WAL") != NULL;
}

/* DuckDB cannot replay every log read-only: a killed load's new column makes it write to the file.
 * So a reader then opens it as a writer would, whose closing folds the log in. */
static Outcome recover(const VvEngineConfig *config, const char *path, VarveError *error) {
    VvEngineConfig as_writer = *config;
    as_writer.access = VV_WRITE;
    g_autofree char *spill_path = vv_private_spill_path();
    VvDuck *writer = vv_duck_connect(&as_writer, spill_path, error);
    if (writer == NULL) {
        return FAILED;
    }
    Outcome outcome = try_attach(writer, &as_writer, path, error);
    if (outcome != ATTACHED) {
        vv_duck_disconnect(writer);
        return outcome;
    }
    bool is_touched = vv_duck_run_template(writer, SQL(engine, touch), NULL, error);
    vv_duck_disconnect(writer);
    vv_path_release(path);
    return is_touched ? ATTACHED : FAILED;
}

static Outcome attach_or_recover(VvDuck *duck, const VvEngineConfig *config, const char *path,
                                 VarveError *error) {
    Outcome outcome = try_attach(duck, config, path, error);
    if (outcome != FAILED || config->access != VV_READ || !has_failed_to_replay(error)) {
        return outcome;
    }
    vv_error_clear(error);
    outcome = recover(config, path, error);
    return outcome == ATTACHED ? try_attach(duck, config, path, error) : outcome;
}

static VvOk attach_patiently(VvDuck *duck, const VvEngineConfig *config, const char *path,
                             VarveError *error) {
    gint64 started = g_get_monotonic_time();
    bool has_told = false;
    while (vv_may_continue(config->monitor, error)) {
        Outcome outcome = attach_or_recover(duck, config, path, error);
        if (outcome == ATTACHED || outcome == FAILED) {
            return outcome == ATTACHED;
        }
        const char *holder =
            outcome == BUSY_HERE ? "another connection of this process" : "another process";
        if ((double)(g_get_monotonic_time() - started) >= config->wait_seconds * G_USEC_PER_SEC) {
            vv_fail(error, VARVE_FAILURE, "the warehouse %s is locked: %s is using it",
                    config->location, holder);
            return vv_hint(error, "%s, or wait longer with --wait SECONDS",
                           outcome == BUSY_HERE
                               ? "close that connection or the rows that are still open"
                               : "close that process");
        }
        if (outcome != REPLACED && !has_told) {
            vv_notify(config->monitor, VARVE_NOTE, NULL,
                      "waiting up to %g s for %s that is using %s", config->wait_seconds, holder,
                      config->location);
            has_told = true;
        }
        g_usleep(RETRY_EVERY);
    }
    return false;
}

static VvOk open_warehouse(VvDuck *duck, const VvEngineConfig *config, const char *path,
                           VarveError *error) {
    if (!attach_patiently(duck, config, path, error)) {
        if (g_str_has_prefix(error->message, "IO Error")) {
            vv_error_prefix(error, "cannot open the warehouse %s", config->location);
            if (error->hint[0] == '\0') {
                vv_hint(error, "--db must name a DuckDB file, or a new file in a folder that "
                               "exists, allows writing and has room");
            }
        }
        return false;
    }
    vv_error_clear(error);
    duck->path = g_strdup(path);
    duck->own_lock = config->access == VV_READ ? vv_lock_file(path, false) : -1;
    return (config->access != VV_READ ||
            vv_duck_run_template(duck, SQL(engine, read_ahead), NULL, error)) &&
           vv_duck_run_template(duck, SQL(engine, use_warehouse), NULL, error) &&
           vv_duck_run_template(duck, SQL(engine, detach_default), NULL, error);
}

VvDuck *vv_duck_open(const VvEngineConfig *config, VarveError *error) {
    g_autofree char *path = config->location == NULL ? NULL : vv_absolute_path(config->location);
    g_autofree char *spill_path =
        config->access == VV_WRITE ? g_strconcat(path, ".tmp", NULL) : vv_private_spill_path();
    VvDuck *duck = vv_duck_connect(config, spill_path, error);
    if (duck == NULL) {
        return NULL;
    }
    if (path != NULL && !open_warehouse(duck, config, path, error)) {
        vv_duck_close(duck);
        return NULL;
    }
    duck->watcher = vv_watcher_start(duck->connection, config->monitor);
    return duck;
}

/* Asks the file itself: nothing is removed on the strength of a flag alone. */
static bool is_empty(VvDuck *duck) {
    VarveError ignored;
    VvMonitor never_interrupted = {0};
    VvMonitor *monitor = duck->monitor;
    duck->monitor = &never_interrupted;
    g_autoptr(VarveRows) row = vv_duck_template_row(duck, SQL(engine, count_objects), &ignored);
    duck->monitor = monitor;
    return row != NULL && vv_rows_int(row, 0) == 0;
}

/* Closing writes the log into the file. Trying FSST on a text column has a fixed cost, which is a
 * third of a small load's time and saves nothing in a file of a few blocks. */
static void lighten_checkpoint(VvDuck *duck) {
    enum { SMALL_BYTES = 4 << 20 };
    g_autofree char *log = g_strconcat(duck->path, ".wal", NULL);
    struct stat file_status;
    struct stat log_status;
    if (stat(duck->path, &file_status) == 0 && stat(log, &log_status) == 0 &&
        file_status.st_size + log_status.st_size < SMALL_BYTES) {
        VarveError ignored = {0};
        vv_ignore(vv_duck_run_template(duck, SQL(engine, skip_fsst), NULL, &ignored));
    }
}

void vv_duck_close(VvDuck *duck) {
    g_clear_pointer(&duck->watcher, vv_watcher_stop);
    g_autofree char *path = duck->path;
    int own_lock = duck->own_lock;
    int folder_lock = -1;
    if (path != NULL && duck->is_unused && is_empty(duck)) {
        /* Held through the close, in which DuckDB would delete a successor's log. */
        folder_lock = vv_lock_folder(path);
        g_autofree char *log = g_strconcat(path, ".wal", NULL);
        unlink(log);
        unlink(path);
    } else if (path != NULL) {
        lighten_checkpoint(duck);
    }
    vv_duck_disconnect(duck);
    vv_unlock(folder_lock);
    vv_unlock(own_lock);
    if (path != NULL) {
        vv_path_release(path);
    }
}
