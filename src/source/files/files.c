#include "source/files/files.h"

#include "source/files/source.h"

static void free_file(gpointer data) {
    VvFile *file = data;
    vv_source_close(file->source);
    g_free(file->problem);
    g_free(file->path);
    g_free(file);
}

GPtrArray *vv_files_new(void) {
    return g_ptr_array_new_with_free_func(free_file);
}

static VvFile *add_source(GPtrArray *files, VvSource *source, const char *path) {
    VvFile *file = g_new0(VvFile, 1);
    file->path = g_strdup(path);
    file->source = source;
    g_ptr_array_add(files, file);
    return file;
}

static VvOk digest_source(VvSource *source, VvDigestText *text, VarveError *error) {
    g_autoptr(VvDigest) digest = vv_digest_new();
    const bool is_read = vv_source_skim(source, digest, error);
    *text = vv_digest_text(digest);
    return is_read;
}

static VvOk decode(VvFile *file, VvOptions options, VarveError *error) {
    VvSource *source = file->source;
    file->text = file->bytes;
    if (vv_source_decode(source, options, error)) {
        return source->is_skimmed || digest_source(source, &file->text, error);
    }
    if (error->status != VARVE_REFUSED) {
        return false;
    }
    file->problem = g_memdup2(error, sizeof *error);
    vv_error_clear(error);
    return true;
}

VvOk vv_files_add(GPtrArray *files, const char *path, VvOptions options, VvMonitor *monitor,
                  VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    VvSource *source = vv_source_open(path, monitor, error);
    VvFile *file = source != NULL ? add_source(files, source, path) : NULL;
    const bool is_open = file != NULL && vv_source_unpack(source, error) &&
                         digest_source(source, &file->bytes, error) && decode(file, options, error);
    vv_trace(monitor, started, "opening the input", NULL);
    return is_open;
}

VvOk vv_files_add_result(GPtrArray *files, VvSource *source, VarveError *error) {
    VvFile *file = add_source(files, source, source->name);
    const bool is_read = digest_source(source, &file->bytes, error);
    file->text = file->bytes;
    return is_read;
}

GPtrArray *vv_files_open(const char *const *paths, VvOptions options, VvMonitor *monitor,
                         VarveError *error) {
    if (paths == NULL || paths[0] == NULL) {
        vv_fail(error, VARVE_USAGE, "there is no file to read");
        vv_hint(error, "name a file, or - for standard input");
        return NULL;
    }
    g_autoptr(GPtrArray) files = vv_files_new();
    for (; *paths != NULL; paths++) {
        if (!vv_files_add(files, *paths, options, monitor, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&files);
}

VvOk vv_files_digest(const GPtrArray *files, VvDigestText *text, VarveError *error) {
    if (files->len == 1) {
        *text = ((const VvFile *)files->pdata[0])->text;
        return true;
    }
    g_autoptr(VvDigest) digest = vv_digest_new();
    for (guint i = 0; i < files->len; i++) {
        if (!vv_source_skim(((const VvFile *)files->pdata[i])->source, digest, error)) {
            return false;
        }
    }
    *text = vv_digest_text(digest);
    return true;
}

char *vv_file_label(const char *path) {
    if (g_str_equal(path, "-")) {
        return g_strdup("stdin");
    }
    g_autofree char *name = g_path_get_basename(path);
    return g_utf8_make_valid(name, -1);
}
