/* From what the user named to files: folders and patterns. */
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "source/files/source.h"

typedef struct {
    GPtrArray *files;
    VvMonitor *monitor; /* NULL if it is quiet: nothing is noted, and nothing need be found */
    VarveError *error;
} Listing;

static void add_file(const Listing *listing, const char *path, guint folders) {
    VvListedFile file = {.path = g_strdup(path),
                         .folders = folders,
                         .name = g_utf8_make_valid(path, -1),
                         .size = -1,
                         .modified = VV_NO_TIME};
    struct stat status;
    if (!g_str_equal(path, "-") && stat(path, &status) == 0) {
        file.modified =
            (VvTime)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        file.size = S_ISREG(status.st_mode) ? status.st_size : -1;
        file.stamp = S_ISREG(status.st_mode) ? vv_stamp(file.size, status.st_mtim) : NULL;
    }
    g_ptr_array_add(listing->files, g_memdup2(&file, sizeof file));
}

/* Sorted. */
static GPtrArray *names_in(const char *folder, VarveError *error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &fault);
    if (entries == NULL) {
        vv_fail(error, VARVE_FAILURE, "%s", fault->message);
        return NULL;
    }
    GPtrArray *names = vv_strings_new();
    for (const char *name = g_dir_read_name(entries); name != NULL;
         name = g_dir_read_name(entries)) {
        g_ptr_array_add(names, g_strdup(name));
    }
    vv_strings_sort(names);
    return names;
}

// NOLINTNEXTLINE(misc-no-recursion): no link is followed, so the longest path bounds it
static VvOk add_folder(const Listing *listing, const char *folder, guint depth) {
    g_autoptr(GPtrArray) names = names_in(folder, listing->error);
    for (guint i = 0; names != NULL && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!vv_check_not_lake_log(name, folder, listing->error)) {
            return false;
        }
        if (vv_name_is_bookkeeping(name)) {
            continue;
        }
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_file(listing, path, depth);
        } else if (!vv_folder_names_column(name) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            if (listing->monitor != NULL) {
                vv_notify(listing->monitor, VARVE_WARNING, "if its files belong here, name it too",
                          "the folder %s is left out: only plain name=value folders are read",
                          path);
            }
        } else if (!add_folder(listing, path, depth + 1)) {
            return false;
        }
    }
    return names != NULL;
}

static VvOk add_path(const Listing *listing, const char *path) {
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        add_file(listing, path, 0);
        return true;
    }
    const guint before = listing->files->len;
    if (!add_folder(listing, path, 1)) {
        return false;
    }
    if (listing->files->len > before || listing->monitor == NULL) {
        return true;
    }
    vv_fail(listing->error, VARVE_FAILURE, "the folder %s has no files", path);
    return vv_hint(listing->error, "name the folder that holds the extract's files");
}

static VvOk add_matches(const Listing *listing, const char *pattern) {
    glob_t matches = {0};
    const guint before = listing->files->len;
    g_autofree char *checked = NULL;
    bool done = true;
    if (glob(pattern, 0, NULL, &matches) != 0) { // NOLINT(concurrency-mt-unsafe): no tilde
        matches.gl_pathc = 0;
    }
    for (size_t i = 0; done && i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *folder = g_path_get_dirname(path);
        const bool is_checked = i > 0 && g_str_equal(folder, checked);
        done = (is_checked || vv_check_not_lake(folder, listing->error)) &&
               (vv_name_is_bookkeeping(name) || add_path(listing, path));
        g_free(checked);
        checked = g_steal_pointer(&folder);
    }
    globfree(&matches);
    if (!done || listing->files->len > before || listing->monitor == NULL) {
        return done;
    }
    vv_fail(listing->error, VARVE_FAILURE, "no file matches the pattern %s", pattern);
    return vv_hint(listing->error,
                   "check the folder and the pattern, and that the extract has arrived");
}

/* As after a shell has expanded a star. A date there is rather meant as the delivery's time. */
static void note_named_partitions(const Listing *listing) {
    g_autofree char *first = NULL;
    for (guint i = 0; i < listing->files->len; i++) {
        const VvListedFile *file = listing->files->pdata[i];
        g_autofree char *folder = g_path_get_dirname(file->path);
        g_autofree char *name = g_path_get_basename(folder);
        if (file->folders != 1 || !vv_folder_names_column(name) ||
            vv_time_in_name(name, NULL, &(VvTime){0})) {
            continue;
        }
        if (first != NULL && !g_str_equal(first, folder)) {
            vv_notify(listing->monitor, VARVE_NOTE,
                      "to get their column, name the folder above them",
                      "%s and its like are named themselves, and so give no column", first);
            return;
        }
        g_free(first);
        first = g_steal_pointer(&folder);
    }
}

GPtrArray *vv_files_list(const char *const *arguments, VvMonitor *monitor, VarveError *error) {
    g_autoptr(GPtrArray) files = vv_listed_array_new();
    const Listing listing = {files, monitor, error};
    for (; arguments != NULL && *arguments != NULL; arguments++) {
        const bool is_pattern =
            strpbrk(*arguments, "*?[") != NULL && !g_file_test(*arguments, G_FILE_TEST_EXISTS);
        if (!(is_pattern ? add_matches : add_path)(&listing, *arguments)) {
            return NULL;
        }
    }
    note_named_partitions(&listing);
    return g_steal_pointer(&files);
}

VvOk vv_list_quietly(GPtrArray *files, const char *path, const char *pattern, VarveError *error) {
    const Listing listing = {files, NULL, error};
    return g_file_test(path, G_FILE_TEST_EXISTS) ? add_path(&listing, path)
                                                 : add_matches(&listing, pattern);
}
