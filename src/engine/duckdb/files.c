#include "engine/duckdb/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/draft.h"
#include "engine/engine.h"

enum { MAGIC_AT = 8, MAGIC_BYTES = 4 };
enum { WRITER = -1, FOLDER_LOCK_TRIES = 400, FOLDER_LOCK_PAUSE_MICROSECONDS = 5000 };

#define DESCRIPTORS "/proc/self/fdinfo"

static GMutex claims_lock;
static GData *claims; /* path -> int: the number of readers, or WRITER */

bool vv_fail_on(const char *path, VarveError *error) {
    return vv_fail(error, VARVE_FAILURE, "%s: %s", path, g_strerror(errno));
}

char *vv_absolute_path(const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved) != NULL) {
        return g_strdup(resolved);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (realpath(folder, resolved) != NULL) {
        return g_build_filename(resolved, name, NULL);
    }
    g_autofree char *current = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(current, path, NULL);
}

char *vv_private_spill_path(void) {
    g_autofree char *folder = g_strdup_printf("%s/varve-%u", g_get_tmp_dir(), geteuid());
    struct stat status;
    bool is_private = (mkdir(folder, S_IRWXU) == 0 || errno == EEXIST) &&
                      lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                      status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
    g_autofree char *name = g_uuid_string_random();
    return is_private ? g_build_filename(folder, name, NULL) : g_strdup("");
}

bool vv_path_claim(const char *path, bool writes) {
    g_mutex_lock(&claims_lock);
    int *holders = g_datalist_get_data(&claims, path);
    if (holders == NULL) {
        holders = g_new0(int, 1);
        g_datalist_set_data_full(&claims, path, holders, g_free);
    }
    bool is_free = writes ? *holders == 0 : *holders != WRITER;
    if (is_free) {
        *holders = writes ? WRITER : *holders + 1;
    }
    g_mutex_unlock(&claims_lock);
    return is_free;
}

void vv_path_release(const char *path) {
    g_mutex_lock(&claims_lock);
    int *holders = g_datalist_get_data(&claims, path);
    if (--*holders <= 0) {
        g_datalist_remove_data(&claims, path);
    }
    g_mutex_unlock(&claims_lock);
}

static bool holds_lock(const char *descriptor, const struct stat *file, bool any_kind) {
    struct stat status;
    if (fstat((int)g_ascii_strtoll(descriptor, NULL, 10), &status) != 0 ||
        status.st_dev != file->st_dev || status.st_ino != file->st_ino) {
        return false;
    }
    g_autofree char *path = g_build_filename(DESCRIPTORS, descriptor, NULL);
    g_autofree char *info = NULL;
    return g_file_get_contents(path, &info, NULL, NULL) &&
           g_regex_match_simple(any_kind ? "POSIX" : "POSIX.*WRITE", info, G_REGEX_RAW, 0);
}

/* It cannot ask fcntl: closing any descriptor of a file drops all locks that the process has on it.
 */
bool vv_path_is_locked_here(const char *path, bool writes) {
    struct stat file;
    g_autoptr(GDir) descriptors = stat(path, &file) == 0 ? g_dir_open(DESCRIPTORS, 0, NULL) : NULL;
    const char *name = NULL;
    while (descriptors != NULL && (name = g_dir_read_name(descriptors)) != NULL) {
        if (holds_lock(name, &file, writes)) {
            return true;
        }
    }
    return false;
}

bool vv_is_stub(const char *path) {
    enum { HEADERS_BYTES = 3 * 4096 };
    struct stat status;
    g_autofree char *log = g_strconcat(path, ".wal", NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < HEADERS_BYTES &&
           !g_file_test(log, G_FILE_TEST_EXISTS) &&
           g_file_get_contents(path, &bytes, &size, NULL) && size < HEADERS_BYTES &&
           (size == 0 ||
            (size >= MAGIC_AT + MAGIC_BYTES && memcmp(bytes + MAGIC_AT, "DUCK", MAGIC_BYTES) == 0));
}

/* Gives up after two seconds: the holder may be `flock FOLDER varve ...`, waiting for us. */
int vv_lock_folder(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; descriptor >= 0 && tries < FOLDER_LOCK_TRIES; tries++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
            return descriptor;
        }
        if (errno != EWOULDBLOCK) {
            break;
        }
        g_usleep(FOLDER_LOCK_PAUSE_MICROSECONDS);
    }
    vv_unlock(descriptor);
    return -1;
}

int vv_lock_file(const char *path, bool writes) {
    int descriptor = open(path, (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    struct flock whole_file = {.l_type = writes ? F_WRLCK : F_RDLCK, .l_whence = SEEK_SET};
    if (descriptor >= 0) {
        /* If this fails, DuckDB's lock still stands, unless the descriptor is closed. */
        (void)fcntl(descriptor, F_OFD_SETLK, &whole_file);
    }
    return descriptor;
}

void vv_unlock(int descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
    }
}

static bool has_header(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char header[MAGIC_AT + MAGIC_BYTES + sizeof(guint64)];
    const bool is_read = pread(file, header, sizeof header, 0) == sizeof header;
    close(file);
    /* The version number that follows holds a NUL, which tells it from a text about ducks. */
    return is_read && memcmp(header + MAGIC_AT, "DUCK", MAGIC_BYTES) == 0 &&
           header[sizeof header - 1] == '\0';
}

bool vv_is_warehouse_file(const char *path) {
    return g_str_has_suffix(path, ".duckdb") || g_str_has_suffix(path, ".duckdb.wal") ||
           has_header(path);
}

VvFileKind vv_file_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno == ENOENT ? VV_FILE_ABSENT : VV_FILE_OTHER;
    }
    if (vv_is_stub(path)) {
        return VV_FILE_ABSENT;
    }
    return S_ISREG(status.st_mode) && has_header(path) ? VV_FILE_DATABASE : VV_FILE_OTHER;
}
