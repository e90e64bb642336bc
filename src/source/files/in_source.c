/* What a table's `source: {files: ...}` holds now, and which of that is ready. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/connection.h"
#include "base/text.h"
#include "source/files/source.h"

typedef struct {
    const char *ready; /* or NULL */
    VvRemote *remote;  /* or NULL */
    const char *path;
    size_t hidden; /* the bytes at the start of a path that the model's folder gives */
    VarveError *error;
} Search;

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

static GPtrArray *list(const Search *search, bool skips_measures) {
    g_autoptr(GPtrArray) files = vv_listed_array_new();
    const VvListing listing = {.files = files,
                               .remote = search->remote,
                               .skips_measures = skips_measures,
                               .error = search->error};
    return vv_listing_add(&listing, search->path, search->hidden) ? g_steal_pointer(&files) : NULL;
}

static bool is_marker(const Search *search, const VvListedFile *file) {
    return g_str_has_suffix(file->path, search->ready);
}

/* Adds the first of the file's markers that exists. */
static VvOk find_marker(const Search *search, const VvListedFile *file, GHashTable *found) {
    g_autoptr(GPtrArray) markers = markers_of(file, search->ready);
    for (guint i = 0; i < markers->len; i++) {
        const char *marker = markers->pdata[i];
        VvFileInfo info = vv_info_of_kind(VV_ABSENT);
        if ((search->remote == NULL || vv_remote_holds(search->remote, marker)) &&
            !vv_place_look(search->remote, marker, false, &info, search->error)) {
            return false;
        }
        if (info.kind != VV_ABSENT) {
            g_hash_table_add(found, g_strdup(marker));
            break;
        }
    }
    return true;
}

static bool is_marked(const Search *search, const VvListedFile *file, GHashTable *found) {
    g_autoptr(GPtrArray) markers = markers_of(file, search->ready);
    for (guint i = 0; i < markers->len; i++) {
        if (g_hash_table_contains(found, markers->pdata[i])) {
            return true;
        }
    }
    return false;
}

/* A marker vouches only for a listing that began after it was seen. An earlier one may lack the
 * parts that were written last. */
static GPtrArray *list_ready(const Search *search) {
    g_autoptr(GHashTable) markers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) first = list(search, true);
    for (guint i = 0; first != NULL && i < first->len; i++) {
        if (!is_marker(search, first->pdata[i]) && !find_marker(search, first->pdata[i], markers)) {
            return NULL;
        }
    }
    if (search->remote != NULL) {
        vv_remote_forget(search->remote);
    }
    GPtrArray *files = first != NULL ? list(search, false) : NULL;
    for (guint i = files != NULL ? files->len : 0; i-- > 0;) {
        if (is_marker(search, files->pdata[i]) || !is_marked(search, files->pdata[i], markers)) {
            g_ptr_array_remove_index_fast(files, i);
        }
    }
    return files;
}

static int compare_names(const void *one, const void *other) {
    return strcmp((*(VvListedFile *const *)one)->name, (*(VvListedFile *const *)other)->name);
}

static GPtrArray *search_files(const Search *search) {
    GPtrArray *files = search->ready != NULL ? list_ready(search) : list(search, false);
    if (files == NULL) {
        return NULL;
    }
    for (guint i = 0; i < files->len; i++) {
        VvListedFile *file = files->pdata[i];
        g_free(file->name);
        file->name = vv_name_of_path(file->path + search->hidden);
        file->is_pinned = true;
    }
    g_ptr_array_sort(files, compare_names);
    return files;
}

static GPtrArray *search_here(const char *spelled, const char *folder, const char *ready,
                              VarveError *error) {
    const bool stays = g_path_is_absolute(spelled) || g_str_equal(folder, ".");
    g_autofree char *start = stays ? g_strdup("") : g_build_filename(folder, "/", NULL);
    g_autofree char *path = g_strconcat(start, spelled, NULL);
    const Search search = {ready, NULL, path, strlen(start), error};
    return check_base_folder(&search) ? search_files(&search) : NULL;
}

static GPtrArray *search_remote(const char *location, const char *ready, VvMonitor *monitor,
                                VarveError *error) {
    g_autofree char *path = NULL;
    g_autoptr(VvRemote) remote = vv_remote_open(location, NULL, monitor, &path, error);
    return remote != NULL ? search_files(&(Search){ready, remote, path, 0, error}) : NULL;
}

GPtrArray *vv_files_in_source(const VvTableSource *source, const char *folder, VvMonitor *monitor,
                              VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    g_autofree char *location = vv_location_expand(source->files, ".", error);
    if (location == NULL) {
        return NULL;
    }
    GPtrArray *files = vv_is_remote(location)
                           ? search_remote(location, source->ready, monitor, error)
                           : search_here(location, folder, source->ready, error);
    vv_trace(monitor, started, "listing the files", NULL);
    return files;
}
