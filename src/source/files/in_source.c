/* What a table's `source: {files: ...}` holds now, and which of that is ready. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/connection.h"
#include "base/text.h"
#include "source/files/source.h"

typedef struct {
    const char *ready; /* or NULL */
    char *path, *pattern;
    size_t hidden; /* the bytes at the start of a path that the model's folder gives */
    VarveError *error;
} Search;

static char *escape_for_glob(const char *text) {
    GString *escaped = g_string_new("");
    for (; *text != '\0'; text++) {
        g_string_append(escaped, strchr("*?[\\", *text) != NULL ? "\\" : "");
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, FALSE);
}

/* A drop that is not mounted must not pass for one in which nothing has arrived. */
static VvOk check_base_folder(const Search *search) {
    const size_t plain = search->hidden + strcspn(search->path + search->hidden, "*?[");
    g_autofree char *start = g_strndup(search->path, plain);
    g_autofree char *base = g_path_get_dirname(start);
    if (access(base, R_OK | X_OK) == 0) {
        return true;
    }
    vv_fail(search->error, VARVE_FAILURE, "cannot read the folder %s: %s", base, g_strerror(errno));
    return vv_hint(search->error, "check `files` in the table's source");
}

/* The paths at which a marker would say that the file is complete. */
static GPtrArray *markers_of(const VvListedFile *file, const char *ready) {
    GPtrArray *markers = vv_strings_new();
    g_autofree char *stem = g_strdup(file->path);
    g_ptr_array_add(markers, g_strconcat(stem, ready, NULL));
    bool is_packed = true;
    for (char *dot; is_packed && (dot = strrchr(stem, '.')) != NULL && !strchr(dot, '/');) {
        is_packed = g_strv_contains(VV_WORDS(".gz", ".zst", ".bz2", ".xz", ".zip"), dot);
        *dot = '\0';
        g_ptr_array_add(markers, g_strconcat(stem, ready, NULL));
    }
    g_autofree char *folder = g_strdup(file->path);
    for (guint i = 0; ready[0] != '.' && i < MAX(file->folders, 1); i++) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
        g_ptr_array_add(markers, g_build_filename(folder, ready, NULL));
    }
    return markers;
}

/* With `looks`, markers that exist are added to `seen`. */
static bool is_marked(const VvListedFile *file, const char *ready, GHashTable *seen, bool looks) {
    g_autoptr(GPtrArray) markers = markers_of(file, ready);
    for (guint i = 0; i < markers->len; i++) {
        const char *marker = markers->pdata[i];
        if (g_hash_table_contains(seen, marker) ||
            (looks && g_file_test(marker, G_FILE_TEST_EXISTS) &&
             g_hash_table_add(seen, g_strdup(marker)))) {
            return true;
        }
    }
    return false;
}

static GPtrArray *list_once(const Search *search, GHashTable *markers, bool looks) {
    g_autoptr(GPtrArray) files = vv_listed_array_new();
    if (!vv_list_quietly(files, search->path, search->pattern, search->error)) {
        return NULL;
    }
    for (guint i = files->len; i-- > 0;) {
        VvListedFile *file = files->pdata[i];
        g_free(file->name);
        file->name = g_utf8_make_valid(file->path + search->hidden, -1);
        file->is_pinned = true;
        if (file->stamp == NULL ||
            (search->ready != NULL && (g_str_has_suffix(file->path, search->ready) ||
                                       !is_marked(file, search->ready, markers, looks)))) {
            g_ptr_array_remove_index_fast(files, i);
        }
    }
    return g_steal_pointer(&files);
}

/* A marker vouches only for a listing that began after it was seen. An earlier one may lack the
 * parts that were written last. */
static GPtrArray *list_ready(const Search *search) {
    g_autoptr(GHashTable) markers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) first = list_once(search, markers, true);
    return first == NULL || first->len == 0 || search->ready == NULL
               ? g_steal_pointer(&first)
               : list_once(search, markers, false);
}

static int compare_names(const void *one, const void *other) {
    return strcmp((*(VvListedFile *const *)one)->name, (*(VvListedFile *const *)other)->name);
}

GPtrArray *vv_files_in_source(const VvTableSource *source, const char *folder, VvMonitor *monitor,
                              VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    g_autofree char *spelled = vv_location_expand(source->files, ".", error);
    if (spelled == NULL) {
        return NULL;
    }
    const bool stays = g_path_is_absolute(spelled) || g_str_equal(folder, ".");
    g_autofree char *start = stays ? g_strdup("") : g_build_filename(folder, "/", NULL);
    g_autofree char *escaped = escape_for_glob(start);
    g_autofree char *path = g_strconcat(start, spelled, NULL);
    g_autofree char *pattern = g_strconcat(escaped, spelled, NULL);
    const Search search = {source->ready, path, pattern, strlen(start), error};
    GPtrArray *files = check_base_folder(&search) ? list_ready(&search) : NULL;
    if (files != NULL) {
        g_ptr_array_sort(files, compare_names);
    }
    vv_trace(monitor, started, "listing the files", NULL);
    return files;
}
