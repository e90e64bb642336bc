/* What is known of a file before it is opened. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "source/files/source.h"

VvListedFile vv_listed_copy(const VvListedFile *file) {
    VvListedFile copy = *file;
    copy.path = g_strdup(file->path);
    copy.name = g_strdup(file->name);
    copy.stamp = g_strdup(file->stamp);
    return copy;
}

void vv_listed_clear(VvListedFile *file) {
    g_free(file->path);
    g_free(file->name);
    g_free(file->stamp);
}

static void free_listed(void *file) {
    vv_listed_clear(file);
    g_free(file);
}

GPtrArray *vv_listed_array_new(void) {
    return g_ptr_array_new_with_free_func(free_listed);
}

char *vv_stamp(int64_t size, struct timespec modified) {
    return g_strdup_printf("%" PRId64 " %" PRId64 ".%09ld", size, (int64_t)modified.tv_sec,
                           modified.tv_nsec);
}

VvOk vv_file_modified(const VvListedFile *file, VvTime *time, VarveError *error) {
    *time = file->modified;
    if (*time != VV_NO_TIME) {
        return true;
    }
    if (access(file->path, F_OK) != 0) {
        vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", file->path, g_strerror(errno));
        return vv_hint(error, "check the path");
    }
    vv_fail(error, VARVE_FAILURE, "it is not known when %s was modified", file->path);
    return vv_hint(error, "date it by its name, or by the time of loading");
}
