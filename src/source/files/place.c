/* The two questions that a listing asks, of this machine or of another. */
#include <errno.h>
#include <sys/stat.h>

#include "base/text.h"
#include "source/files/source.h"

VvFileInfo vv_info_of_file(int64_t size, struct timespec modified) {
    return (VvFileInfo){.kind = VV_PLAIN_FILE,
                        .size = size,
                        .modified =
                            (VvTime)modified.tv_sec * G_USEC_PER_SEC + modified.tv_nsec / 1000,
                        .nanoseconds = (int)(modified.tv_nsec % 1000)};
}

/* A link that leads nowhere is a failure, since it may stand for a part of a delivery. */
static VvOk look_here(const char *path, VvFileInfo *info, VarveError *error) {
    struct stat status;
    *info = vv_info_of_kind(VV_ABSENT);
    const bool exists = lstat(path, &status) == 0;
    const bool is_link = exists && S_ISLNK(status.st_mode);
    if (!exists && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)) {
        return true;
    }
    if (!exists || (is_link && stat(path, &status) != 0)) {
        vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", path, g_strerror(errno));
        return vv_hint(error, "check the path, and the rights to it");
    }
    *info = vv_info_of_file(S_ISREG(status.st_mode) ? status.st_size : -1, status.st_mtim);
    if (S_ISDIR(status.st_mode)) {
        info->kind = is_link ? VV_LINKED_FOLDER : VV_FOLDER;
    } else if (!S_ISREG(status.st_mode)) {
        info->kind = VV_STREAM;
    }
    return true;
}

VvOk vv_place_look(VvRemote *remote, const char *path, bool measures, VvFileInfo *info,
                   VarveError *error) {
    return remote != NULL ? vv_remote_look(remote, path, measures, info, error)
                          : look_here(path, info, error);
}

static GPtrArray *names_here(const char *folder, const char *start, VarveError *error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &fault);
    if (entries == NULL) {
        vv_fail(error, VARVE_FAILURE, "%s", fault->message);
        vv_hint(error, "check the path, and the rights to it");
        return NULL;
    }
    GPtrArray *names = vv_strings_new();
    for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
        if (g_str_has_prefix(name, start)) {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    return names;
}

GPtrArray *vv_place_names(VvRemote *remote, const char *folder, const char *start,
                          VarveError *error) {
    GPtrArray *names = remote != NULL ? vv_remote_names(remote, folder, start, error)
                                      : names_here(folder, start, error);
    if (names != NULL) {
        vv_strings_sort(names);
    }
    return names;
}
