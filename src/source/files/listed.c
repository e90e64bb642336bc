/* What is known of a file before it is opened. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "source/files/source.h"

/* Bytes that are no UTF-8 are escaped, since two files must not share a name. */
char *vv_name_of_path(const char *path) {
    return g_utf8_validate(path, -1, NULL)
               ? g_strdup(path)
               : g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", TRUE);
}

char *vv_stamp(const VvFileInfo *info) {
    const bool has_time = info->modified != VV_NO_TIME;
    if (info->kind != VV_PLAIN_FILE || (!has_time && info->etag.text[0] == '\0')) {
        return NULL;
    }
    return g_strchomp(g_strdup_printf("%" PRId64 " %" PRId64 "%03d %s", info->size,
                                      has_time ? info->modified : 0, info->nanoseconds,
                                      info->etag.text));
}

VvListedFile vv_listed_of(VvRemote *remote, const char *path, guint folders,
                          const VvFileInfo *info) {
    return (VvListedFile){.path = g_strdup(path),
                          .folders = folders,
                          .name = vv_name_of_path(path),
                          .size = info->size,
                          .modified = info->modified,
                          .stamp = vv_stamp(info),
                          .is_pinned = remote != NULL,
                          .remote = vv_remote_ref(remote),
                          .etag = info->etag};
}

VvListedFile vv_listed_copy(const VvListedFile *file) {
    VvListedFile copy = *file;
    copy.path = g_strdup(file->path);
    copy.name = g_strdup(file->name);
    copy.stamp = g_strdup(file->stamp);
    copy.remote = vv_remote_ref(file->remote);
    return copy;
}

void vv_listed_clear(VvListedFile *file) {
    g_free(file->path);
    g_free(file->name);
    g_free(file->stamp);
    vv_remote_unref(file->remote);
}

static void free_listed(void *file) {
    vv_listed_clear(file);
    g_free(file);
}

GPtrArray *vv_listed_array_new(void) {
    return g_ptr_array_new_with_free_func(free_listed);
}

GPtrArray *vv_files_list_frame(struct ArrowArrayStream *frame) {
    const VvListedFile file = {.path = g_strdup(VV_FRAME_PATH),
                               .name = g_strdup(VV_FRAME_PATH),
                               .size = -1,
                               .modified = VV_NO_TIME,
                               .frame = frame};
    GPtrArray *files = vv_listed_array_new();
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    return files;
}

char *vv_file_argument(const VvListedFile *file, const char *path) {
    return file->remote != NULL ? vv_remote_location(file->remote, path) : g_strdup(path);
}

VvOk vv_file_modified(const VvListedFile *file, VvTime *time, VarveError *error) {
    *time = file->modified;
    if (*time != VV_NO_TIME) {
        return true;
    }
    if (file->remote == NULL && access(file->path, F_OK) != 0) {
        vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", file->path, g_strerror(errno));
        return vv_hint(error, "check the path");
    }
    vv_fail(error, VARVE_FAILURE, "the server does not tell when %s was modified", file->path);
    return vv_hint(
        error,
        "in a table's source, set `at: now` or `at: name`; to load, give --at TIME or --at name");
}
