#include "source/files/files.h"

#include <string.h>

#include "source/files/source.h"

static void free_file(gpointer data) {
    VvFile *file = data;
    g_ptr_array_unref(file->sources);
    g_free(file->problem);
    g_free(file->label);
    vv_listed_clear(&file->listed);
    g_free(file);
}

GPtrArray *vv_files_new(void) {
    return g_ptr_array_new_with_free_func(free_file);
}

static VvFile *add_file(GPtrArray *files, const VvListedFile *listed) {
    VvFile *file = g_new0(VvFile, 1);
    file->listed = vv_listed_copy(listed);
    file->label = vv_file_label(listed);
    file->sources = g_ptr_array_new_with_free_func((GDestroyNotify)vv_source_close);
    g_ptr_array_add(files, file);
    return file;
}

char *vv_file_record_source(const VvFile *file, const VvSource *part, const VvTable *table) {
    const char *name = file->listed.name;
    while (g_str_has_prefix(name, "./")) {
        name += strlen("./");
    }
    const bool is_full = table->names_source_in_full && file->listed.frame == NULL &&
                         !g_str_equal(file->listed.path, "-");
    return g_strconcat(is_full ? name : file->label,
                       part != NULL ? part->label + strlen(file->label) : "", NULL);
}

/* Equal bytes in two partitions are two things. */
static VvOk add_to_digest(VvSource *source, VvDigest *digest, VarveError *error) {
    for (char **text = source->columns; text != NULL && *text != NULL; text++) {
        vv_digest_add(digest, *text, strlen(*text) + 1);
    }
    return vv_source_skim(source, digest, error);
}

static VvOk add_all_to_digest(const GPtrArray *sources, VvDigest *digest, VarveError *error) {
    for (guint i = 0; i < sources->len; i++) {
        if (!add_to_digest(sources->pdata[i], digest, error)) {
            return false;
        }
    }
    return true;
}

static VvOk digest_source(VvSource *source, VvDigestText *text, VarveError *error) {
    g_autoptr(VvDigest) digest = vv_digest_new();
    const bool is_read = add_to_digest(source, digest, error);
    *text = vv_digest_text(digest);
    return is_read;
}

static VvOk digest_text(VvFile *file, VarveError *error) {
    g_autoptr(VvDigest) digest = vv_digest_new();
    const bool is_read = add_all_to_digest(file->sources, digest, error);
    file->text = vv_digest_text(digest);
    return is_read;
}

/* Decoding goes by what a digest has seen of the bytes, and most need none. */
static VvOk decode(VvFile *file, bool is_archive, VvOptions options, VarveError *error) {
    if (is_archive ? !digest_text(file, error)
                   : !digest_source(file->sources->pdata[0], &file->bytes, error)) {
        return false;
    }
    file->text = is_archive ? file->text : file->bytes;
    bool is_as_it_came = true;
    for (guint i = 0; i < file->sources->len; i++) {
        VvSource *source = file->sources->pdata[i];
        if (!vv_source_decode(source, options, error)) {
            return false;
        }
        is_as_it_came = is_as_it_came && source->is_skimmed;
    }
    return is_as_it_came || digest_text(file, error);
}

/* Options decide which members are taken, and how text is decoded. So a refusal of either waits
 * until the file is read, and a series can know the file without. */
static VvOk unpack(VvFile *file, VvSource *packed, VvOptions options, VarveError *error) {
    bool is_archive = false;
    const bool is_unpacked = vv_source_unpack(packed, vv_option_text(options, VV_OPT_MEMBER),
                                              file->sources, &is_archive, error);
    if (!is_unpacked && !is_archive) {
        return false;
    }
    if (!is_unpacked || !decode(file, is_archive, options, error)) {
        if (error->status != VARVE_REFUSED) {
            return false;
        }
        file->problem = g_memdup2(error, sizeof *error);
        vv_error_clear(error);
    }
    if (is_archive && !digest_source(packed, &file->bytes, error)) {
        return false;
    }
    file->text = file->problem != NULL ? file->bytes : file->text;
    return true;
}

static VvOk add_frame(GPtrArray *files, const VvListedFile *listed, VvMonitor *monitor,
                      VarveError *error) {
    VvSource *source = vv_source_new_spool(listed->path, monitor, error);
    if (source != NULL) {
        VvFile *file = add_file(files, listed);
        source->frame = listed->frame;
        source->label = g_strdup(file->label);
        g_ptr_array_add(file->sources, source);
    }
    return source != NULL;
}

VvOk vv_files_add(GPtrArray *files, const VvListedFile *listed, VvOptions options,
                  VvMonitor *monitor, VarveError *error) {
    if (listed->frame != NULL) {
        return add_frame(files, listed, monitor, error);
    }
    const gint64 started = g_get_monotonic_time();
    g_autoptr(VvSource) packed = vv_source_open(listed, monitor, error);
    if (packed == NULL) {
        return false;
    }
    VvFile *file = add_file(files, listed);
    packed->label = g_strdup(file->label);
    vv_add_folder_columns(&packed->columns, file->label);
    const bool is_open = unpack(file, packed, options, error);
    vv_trace(monitor, started, "opening the input", NULL);
    return is_open;
}

VvOk vv_files_add_beside(GPtrArray *files, const VvListedFile *sibling, const char *label,
                         VvOptions options, VvMonitor *monitor, VarveError *error) {
    g_autofree char *folder = vv_file_folder(sibling);
    g_autofree char *path =
        g_str_equal(folder, ".") ? g_strdup(label) : g_build_filename(folder, label, NULL);
    guint folders = 1;
    for (const char *slash = strchr(label, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        folders++;
    }
    if (sibling->remote == NULL ? !g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                : !vv_remote_holds(sibling->remote, path)) {
        return true;
    }
    VvFileInfo info;
    if (!vv_place_look(sibling->remote, path, true, &info, error)) {
        return false;
    }
    g_auto(VvListedFile) file = vv_listed_of(sibling->remote, path, folders, &info);
    return info.kind != VV_PLAIN_FILE || vv_files_add(files, &file, options, monitor, error);
}

VvOk vv_files_add_result(GPtrArray *files, VvSource *source, VarveError *error) {
    VvFile *file =
        add_file(files, &(VvListedFile){.path = source->name, .size = -1, .modified = VV_NO_TIME});
    g_ptr_array_add(file->sources, source);
    const bool is_read = digest_source(source, &file->bytes, error);
    file->text = file->bytes;
    return is_read;
}

GPtrArray *vv_files_open(const GPtrArray *listed, VvOptions options, VvMonitor *monitor,
                         VarveError *error) {
    if (listed->len == 0) {
        vv_fail(error, VARVE_USAGE, "there is no file to read");
        vv_hint(error, "name a file, or - for standard input");
        return NULL;
    }
    g_autoptr(GPtrArray) files = vv_files_new();
    for (guint i = 0; i < listed->len; i++) {
        if (!vv_files_add(files, listed->pdata[i], options, monitor, error)) {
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
        if (!add_all_to_digest(((const VvFile *)files->pdata[i])->sources, digest, error)) {
            return false;
        }
    }
    *text = vv_digest_text(digest);
    return true;
}
