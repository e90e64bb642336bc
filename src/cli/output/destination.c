#include "cli/output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/engine.h"

enum { PERMISSION_BITS = 0777 };

static bool fail_to_write(Destination *destination, VarveError *error) {
    int cause = errno;
    destination->reader_left = cause == EPIPE;
    vv_fail(error, VARVE_FAILURE, "cannot write to %s: %s", destination->name, g_strerror(cause));
    if (cause == ENOENT) {
        vv_hint(error, "create the folder first, or give --output another path");
    }
    return false;
}

/* An absolute path without links, also for a file that does not exist yet. */
static char *resolve(const char *path) {
    g_autofree char *whole = realpath(path, NULL);
    if (whole != NULL) {
        return g_steal_pointer(&whole);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    return g_build_filename(real_folder != NULL ? real_folder : folder, name, NULL);
}

/* Any warehouse counts, not only this command's, which the model may name. */
static VvOk check_replaceable(const Destination *destination, const char *const *in_use,
                              VarveError *error) {
    const char *problem = vv_is_warehouse_file(destination->final_path) ? "a warehouse" : NULL;
    for (; problem == NULL && in_use != NULL && *in_use != NULL; in_use++) {
        g_autofree char *used = resolve(*in_use);
        if (g_str_equal(used, destination->final_path)) {
            problem = "a file that this command uses";
        }
    }
    if (problem == NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--output %s would overwrite %s", destination->name, problem);
    return vv_hint(error, "give --output another file; the flag that picks the warehouse is --db");
}

/* `existing` is NULL for a new file. */
static VvOk open_draft(Destination *destination, const struct stat *existing, VarveError *error) {
    if (existing != NULL && access(destination->final_path, W_OK) != 0) {
        return fail_to_write(destination, error);
    }
    g_autofree char *folder = g_path_get_dirname(destination->final_path);
    g_autofree char *draft = g_build_filename(folder, ".varve-XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, DEFFILEMODE);
    if (file < 0) {
        return fail_to_write(destination, error);
    }
    if (existing != NULL) {
        /* Best effort: some file systems have no permissions. */
        (void)fchmod(file, existing->st_mode & PERMISSION_BITS);
    }
    destination->draft_path = g_steal_pointer(&draft);
    destination->stream = fdopen(file, "wb");
    return destination->stream != NULL || fail_to_write(destination, error);
}

static bool is_standard_output(const char *path) {
    return path == NULL || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
}

/* Such a name may lead to a regular file, but one that the shell has opened for us. */
static bool names_a_descriptor(const char *path) {
    return g_str_equal(path, "/dev/stderr") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/self/fd/");
}

VvOk destination_open(Destination *destination, const char *path, const char *const *in_use,
                      VarveError *error) {
    if (is_standard_output(path)) {
        destination->name = g_strdup("standard output");
        destination->stream = stdout;
        return true;
    }
    destination->name = g_strdup(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if ((exists && !S_ISREG(status.st_mode)) || names_a_descriptor(path) ||
        g_str_has_suffix(path, "/")) {
        destination->stream = fopen(path, "ab");
        return destination->stream != NULL || fail_to_write(destination, error);
    }
    if (!exists && errno != ENOENT) {
        return fail_to_write(destination, error);
    }
    destination->final_path = resolve(path);
    return check_replaceable(destination, in_use, error) &&
           open_draft(destination, exists ? &status : NULL, error);
}

VvOk destination_write(Destination *destination, const char *bytes, size_t length,
                       VarveError *error) {
    return fwrite(bytes, 1, length, destination->stream) == length ||
           fail_to_write(destination, error);
}

VvOk destination_commit(Destination *destination, VarveError *error) {
    if (fflush(destination->stream) != 0) {
        return fail_to_write(destination, error);
    }
    if (destination->draft_path == NULL) {
        return true;
    }
    if (fclose(g_steal_pointer(&destination->stream)) != 0) {
        return fail_to_write(destination, error);
    }
    /* Again, because the command may just have created its warehouse there. */
    if (!check_replaceable(destination, NULL, error)) {
        return false;
    }
    if (rename(destination->draft_path, destination->final_path) != 0) {
        return fail_to_write(destination, error);
    }
    g_clear_pointer(&destination->draft_path, g_free);
    return true;
}

void destination_clear(Destination *destination) {
    if (destination->stream != NULL && destination->stream != stdout) {
        (void)fclose(destination->stream);
    }
    if (destination->draft_path != NULL) {
        unlink(destination->draft_path);
    }
    g_free(destination->name);
    g_free(destination->final_path);
    g_free(destination->draft_path);
}
