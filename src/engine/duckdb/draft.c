#include "engine/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/duckdb/connection.h"
#include "engine/duckdb/files.h"

/* The file lies a level down, since whoever creates a warehouse locks the folder around it. */
#define INNER "new"

struct VvDraft {
    char *target, *target_log;
    char *folder, *inner, *path;
    char *stamp; /* of the target, at the beginning */
    int lock;    /* on the folder */
};

static char *stamp_target(const VvDraft *draft) {
    GString *stamp = g_string_new("");
    const char *const paths[] = {draft->target, draft->target_log};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct stat status;
        if (stat(paths[i], &status) == 0) {
            g_string_append_printf(stamp, "%ju %jd %jd.%ld;", (uintmax_t)status.st_ino,
                                   (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec);
        }
    }
    return g_string_free(stamp, FALSE);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

/* Only what varve puts there. Earlier releases had the file itself at the top. */
static VvOk empty_folder(const VvDraft *draft, VarveError *error) {
    enum { OPEN_FOLDERS = 4 };
    static const char *const NAMES[] = {INNER, "copy.wal", "copy"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *path = g_build_filename(draft->folder, NAMES[i], NULL);
        if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT) {
            return vv_fail_on(path, error);
        }
    }
    return true;
}

static VvOk make_folder(const char *folder, VarveError *error) {
    struct stat status;
    if (mkdir(folder, S_IRWXU) == 0 ||
        (errno == EEXIST && lstat(folder, &status) == 0 && S_ISDIR(status.st_mode))) {
        return true;
    }
    vv_fail_on(folder, error);
    return vv_hint(error, "the new file is built in a folder of that name, so the folder around it "
                          "must exist and allow writing");
}

/* A file system without locks is no obstacle. The lock may be won on a folder that its holder has
 * just removed. */
static VvOk claim_folder(VvDraft *draft, VarveError *error) {
    struct stat status;
    do {
        vv_unlock(draft->lock);
        draft->lock = -1;
        if (!make_folder(draft->folder, error)) {
            return false;
        }
        draft->lock = vv_lock_folder(draft->inner);
        if (draft->lock < 0 && errno == EWOULDBLOCK) {
            vv_fail(error, VARVE_FAILURE, "another process is building a new %s", draft->target);
            return vv_hint(error, "let it end, and run the command again");
        }
    } while (draft->lock >= 0 && fstat(draft->lock, &status) == 0 && status.st_nlink == 0);
    return empty_folder(draft, error) && make_folder(draft->inner, error);
}

static void release(VvDraft *draft) {
    vv_unlock(draft->lock);
    g_free(draft->target);
    g_free(draft->target_log);
    g_free(draft->folder);
    g_free(draft->inner);
    g_free(draft->path);
    g_free(draft->stamp);
    g_free(draft);
}

/* Also through a link to a file that is not there yet. */
static char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    char *real = vv_absolute_path(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *next = g_file_read_link(real, NULL);
        if (next == NULL) {
            break;
        }
        g_autofree char *folder = g_path_get_dirname(real);
        g_autofree char *beside = g_build_filename(folder, next, NULL);
        g_free(real);
        real = vv_absolute_path(g_path_is_absolute(next) ? next : beside);
    }
    return real;
}

VvDraft *vv_draft_new(const char *target, VarveError *error) {
    VvDraft *draft = g_new0(VvDraft, 1);
    draft->target = follow_links(target);
    draft->target_log = g_strconcat(draft->target, ".wal", NULL);
    draft->folder = g_strconcat(draft->target, ".scrub", NULL);
    draft->inner = g_build_filename(draft->folder, INNER, NULL);
    draft->path = g_build_filename(draft->inner, "copy", NULL);
    draft->lock = -1;
    if (!claim_folder(draft, error)) {
        release(draft);
        return NULL;
    }
    draft->stamp = stamp_target(draft);
    return draft;
}

void vv_draft_free(VvDraft *draft) {
    VarveError ignored;
    if (empty_folder(draft, &ignored)) {
        rmdir(draft->folder);
    }
    release(draft);
}

const char *vv_draft_path(const VvDraft *draft) {
    return draft->path;
}

const char *vv_draft_target(const VvDraft *draft) {
    return draft->target;
}

/* Copying a whole database fills tables in any order, which a user's foreign keys do not allow. */
VvOk vv_duck_copy_to(VvDuck *duck, const char *copy, VarveError *error) {
    g_autoptr(VarveRows) row = vv_duck_template_row(duck, SQL(engine, tables_by_dependence), error);
    const char *text = row != NULL ? varve_rows_text(row, 0, NULL) : NULL;
    json_t *pairs = text != NULL ? json_loads(text, 0, NULL) : NULL;
    const VvArgument path = VV_TEXT("path", copy);
    const VvStatement statement =
        pairs != NULL ? SQL(engine, copy_by_table, path) : SQL(engine, copy_warehouse, path);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_list(scope, "tables");
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        VvScope *item = vv_scope_item(scope, "tables");
        vv_scope_name(item, "schema", json_string_value(json_array_get(pair, 0)));
        vv_scope_name(item, "table", json_string_value(json_array_get(pair, 1)));
    }
    json_decref(pairs);
    vv_embedded_forget_freed(true);
    const bool done = row != NULL && vv_duck_run_template(duck, statement, scope, error);
    vv_embedded_forget_freed(false);
    return done;
}

VvOk vv_draft_fill(VvDraft *draft, VvEngine *embedded, VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    const bool done =
        vv_step(error) && vv_duck_copy_to(vv_engine_connection(embedded), draft->path, error);
    vv_trace(vv_engine_monitor(embedded), started, "copying the file", NULL);
    return done;
}

/* Only root may give a file away, and others may at least keep its group. */
static bool take_rights(int file, const char *target) {
    struct stat old;
    if (stat(target, &old) != 0) {
        return errno == ENOENT;
    }
    G_GNUC_UNUSED bool keeps_group =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, (uid_t)-1, old.st_gid) == 0;
    return fchmod(file, old.st_mode & ALLPERMS) == 0;
}

/* DuckDB closes a file without a word if it cannot write the log into it. */
static VvOk settle_file(const VvDraft *draft, VarveError *error) {
    g_autofree char *log = g_strconcat(draft->path, ".wal", NULL);
    if (g_file_test(log, G_FILE_TEST_EXISTS)) {
        vv_fail(error, VARVE_FAILURE, "%s could not be written to its end", draft->path);
        return vv_hint(error, "make room on that disk, and run the command again");
    }
    const int file = open(draft->path, O_RDONLY | O_CLOEXEC);
    const bool is_settled = (file >= 0 && take_rights(file, draft->target) && fsync(file) == 0) ||
                            vv_fail_on(draft->path, error);
    vv_unlock(file);
    return is_settled;
}

/* The old log would be replayed on the new file. It comes back if the old file stays. */
static VvOk swap(const VvDraft *draft, VarveError *error) {
    g_autofree char *aside = g_build_filename(draft->inner, "log", NULL);
    const bool has_log = rename(draft->target_log, aside) == 0;
    if (!has_log && errno != ENOENT) {
        return vv_fail_on(draft->target_log, error);
    }
    if (rename(draft->path, draft->target) == 0) {
        return true;
    }
    vv_fail_on(draft->target, error);
    return has_log && rename(aside, draft->target_log) != 0 && vv_fail_on(draft->target_log, error);
}

VvOk vv_draft_install(VvDraft *draft, VarveError *error) {
    if (!vv_step(error) || !settle_file(draft, error) || !vv_step(error)) {
        return false;
    }
    g_autofree char *around = g_path_get_dirname(draft->target);
    const int folder = open(around, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool is_installed = (folder >= 0 || vv_fail_on(around, error)) && swap(draft, error) &&
                              (fsync(folder) == 0 || vv_fail_on(around, error));
    vv_unlock(folder);
    return is_installed;
}

bool vv_draft_target_has_changed(const VvDraft *draft) {
    g_autofree char *stamp = stamp_target(draft);
    return !g_str_equal(stamp, draft->stamp);
}

bool vv_draft_target_is_held(const VvDraft *draft) {
    const int file = open(draft->target, O_RDONLY | O_CLOEXEC);
    struct flock wish = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const bool is_held =
        file >= 0 && fcntl(file, F_OFD_GETLK, &wish) == 0 && wish.l_type != F_UNLCK;
    vv_unlock(file);
    return is_held;
}

/* A file that is not there has no clone. */
static VvOk clone_file(const char *path, const char *clone, VarveError *error) {
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0) {
        return errno == ENOENT || vv_fail_on(path, error);
    }
    const int to = open(clone, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t sent = to >= 0 ? 1 : -1;
    while (sent > 0) {
        sent = sendfile(to, from, NULL, G_MAXINT32);
    }
    const bool is_cloned = sent == 0 || vv_fail_on(clone, error);
    vv_unlock(to);
    vv_unlock(from);
    return is_cloned;
}

char *vv_draft_clone_target(const VvDraft *draft, bool with_log, VarveError *error) {
    g_autofree char *clone = g_build_filename(draft->inner, "old", NULL);
    g_autofree char *log = g_strconcat(clone, ".wal", NULL);
    unlink(log);
    const bool is_cloned = (!with_log || clone_file(draft->target_log, log, error)) &&
                           clone_file(draft->target, clone, error);
    return is_cloned ? g_steal_pointer(&clone) : NULL;
}
