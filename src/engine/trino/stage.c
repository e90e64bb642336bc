#include "engine/trino/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>

#include "engine/trino/address.h"

#define LOCK_ENDING ".lock"

enum { CLAIM_ATTEMPTS = 5 };

static char *lock_path(const VvTrino *trino, const char *name) {
    return g_strconcat(trino->address->stage, "/", name, LOCK_ENDING, NULL);
}

/* NULL, with errno set, if another holds the lock or has just removed it. */
static VvTrinoStage *take(VvTrino *trino, const char *name, int flags) {
    g_autofree char *path = lock_path(trino, name);
    int lock = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    if (lock < 0) {
        return NULL;
    }
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 || g_access(path, F_OK) != 0) {
        int problem = errno;
        g_close(lock, NULL);
        errno = problem;
        return NULL;
    }
    VvTrinoStage *stage = g_new0(VvTrinoStage, 1);
    stage->trino = trino;
    stage->name = g_strdup(name);
    stage->folder = g_build_filename(trino->address->stage, name, NULL);
    stage->lock = lock;
    return stage;
}

VvTrinoStage *vv_trino_stage_claim(VvTrino *trino, VarveError *error) {
    int problem = 0;
    /* Another command's sweep can take a new lock file before its maker does. */
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        g_autofree char *id = g_strdelimit(g_uuid_string_random(), "-", '_');
        g_autofree char *name = g_strconcat("varve_", id, NULL);
        VvTrinoStage *stage = take(trino, name, O_CREAT | O_EXCL);
        if (stage != NULL) {
            return stage;
        }
        problem = errno;
    }
    vv_fail(error, VARVE_FAILURE, "cannot write in the staging folder %s: %s",
            trino->address->stage, g_strerror(problem));
    vv_hint(error, "give as `stage` a folder that varve can write and Trino's nodes can read");
    return NULL;
}

void vv_trino_stage_describe(const VvTrinoStage *stage, VvScope *scope) {
    const VvTrinoAddress *address = stage->trino->address;
    g_autofree char *location = g_build_path("/", address->stage_location, stage->name, NULL);
    vv_scope_name(scope, "stage_catalog", address->stage_catalog);
    vv_scope_name(scope, "staged", stage->name);
    vv_scope_text(scope, "folder", stage->folder);
    vv_scope_text(scope, "location", location);
}

static bool drop_table(const VvTrinoStage *stage) {
    VvTrino *trino = stage->trino;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_trino_stage_describe(stage, scope);
    VvMonitor *monitor = g_steal_pointer(&trino->monitor);
    VarveError ignored;
    bool is_dropped = vv_trino_run_template(trino, SQL(engine, drop_staged), scope, NULL, &ignored);
    trino->monitor = monitor;
    return is_dropped;
}

/* Never through a link: others may write in the staging folder. */
static bool remove_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT;
    }
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *file = NULL; files != NULL && (file = g_dir_read_name(files)) != NULL;) {
        unlinkat(descriptor, file, 0);
    }
    g_close(descriptor, NULL);
    return g_rmdir(folder) == 0;
}

void vv_trino_stage_release(VvTrinoStage *stage) {
    bool is_dropped = !stage->is_exposed || drop_table(stage);
    if (remove_folder(stage->folder) && is_dropped) {
        g_autofree char *path = lock_path(stage->trino, stage->name);
        g_unlink(path);
    }
    g_close(stage->lock, NULL);
    g_free(stage->folder);
    g_free(stage->name);
    g_free(stage);
}

void vv_trino_stage_sweep(VvTrino *trino) {
    const char *folder = trino->address->stage;
    g_autoptr(GDir) files = folder != NULL ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *file = NULL; files != NULL && (file = g_dir_read_name(files)) != NULL;) {
        if (g_regex_match_simple("^varve_[0-9a-f_]{36}\\" LOCK_ENDING "\\z", file, G_REGEX_RAW,
                                 0)) {
            g_autofree char *name = g_strndup(file, strlen(file) - strlen(LOCK_ENDING));
            g_autoptr(VvTrinoStage) abandoned = take(trino, name, 0);
            if (abandoned != NULL) {
                abandoned->is_exposed = true;
            }
        }
    }
}
