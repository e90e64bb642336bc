/* From what the user named to files: folders and patterns, here or on another machine. */
#include <fnmatch.h>
#include <string.h>

#include "base/connection.h"
#include "base/text.h"
#include "source/files/source.h"

static bool is_of_source(const VvListing *listing) {
    return listing->monitor == NULL;
}

/* A user's own paths are treated as a shell treats them: a pattern passes over what cannot be read,
 * and opening a file says what is wrong with it. */
static bool forgive(const VvListing *listing) {
    const bool forgives = listing->remote == NULL && !is_of_source(listing);
    if (forgives) {
        vv_error_clear(listing->error);
    }
    return forgives;
}

static VvOk look(const VvListing *listing, const char *path, bool measures, VvFileInfo *info) {
    return vv_place_look(listing->remote, path, measures && !listing->skips_measures, info,
                         listing->error) ||
           forgive(listing);
}

static VvOk add_file(const VvListing *listing, const char *path, guint folders,
                     const VvFileInfo *info) {
    if (info->kind != VV_PLAIN_FILE && is_of_source(listing)) {
        return true;
    }
    if (info->kind != VV_PLAIN_FILE && listing->remote != NULL) {
        vv_fail(listing->error, VARVE_FAILURE, "cannot read %s: there is no such file", path);
        return vv_hint(listing->error, "check the address, and that the extract has arrived");
    }
    const VvListedFile file = vv_listed_of(listing->remote, path, folders, info);
    g_ptr_array_add(listing->files, g_memdup2(&file, sizeof file));
    return true;
}

static void note_folder(const VvListing *listing, const char *path) {
    if (!is_of_source(listing)) {
        vv_notify(listing->monitor, VARVE_WARNING, "if its files belong here, name it too",
                  "the folder %s is left out: only plain name=value folders are read", path);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no link is followed, so the longest path bounds it
static VvOk add_folder(const VvListing *listing, const char *folder, guint depth) {
    g_autoptr(GPtrArray) names = vv_place_names(listing->remote, folder, "", listing->error);
    bool done = names != NULL;
    for (guint i = 0; done && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        VvFileInfo info;
        done = vv_check_not_lake_log(name, folder, listing->error);
        if (!done || vv_name_is_bookkeeping(name)) {
            continue;
        }
        if (!look(listing, path, true, &info)) {
            done = false;
        } else if (!vv_is_folder(info.kind)) {
            done = add_file(listing, path, depth, &info);
        } else if (info.kind == VV_FOLDER && vv_folder_names_column(name)) {
            done = add_folder(listing, path, depth + 1);
        } else {
            note_folder(listing, path);
        }
    }
    return done;
}

static VvOk add_path(const VvListing *listing, const char *path) {
    VvFileInfo info = vv_info_of_kind(VV_STREAM);
    if (!g_str_equal(path, "-") && !look(listing, path, true, &info)) {
        return false;
    }
    if (!vv_is_folder(info.kind)) {
        return add_file(listing, path, 0, &info);
    }
    const guint before = listing->files->len;
    if (!add_folder(listing, path, 1)) {
        return false;
    }
    if (listing->files->len > before || is_of_source(listing)) {
        return true;
    }
    vv_fail(listing->error, VARVE_FAILURE, "the folder %s has no files", path);
    return vv_hint(listing->error, "name the folder that holds the extract's files");
}

#define PATTERN_CHARACTERS "*?[\\"

/* The names in `folder` that one step of a pattern stands for. A name that is the step itself is
 * the only one. NULL on failure. */
static GPtrArray *names_for_step(const VvListing *listing, const char *folder, const char *step) {
    g_autofree char *start = g_strndup(step, strcspn(step, PATTERN_CHARACTERS));
    g_autoptr(GPtrArray) matching = vv_strings_new();
    g_autofree char *path = g_strconcat(folder, step, NULL);
    VvFileInfo info;
    if (g_str_equal(start, step)) {
        if (!look(listing, path, false, &info)) {
            return NULL;
        }
        if (info.kind != VV_ABSENT) {
            g_ptr_array_add(matching, g_strdup(step));
        }
        return g_steal_pointer(&matching);
    }
    g_autoptr(GPtrArray) names =
        vv_place_names(listing->remote, *folder != '\0' ? folder : ".", start, listing->error);
    const bool is_name =
        names != NULL && g_ptr_array_find_with_equal_func(names, step, g_str_equal, NULL);
    for (guint i = 0; names != NULL && i < names->len; i++) {
        if (is_name ? g_str_equal(step, names->pdata[i])
                    : fnmatch(step, names->pdata[i], FNM_PERIOD) == 0) {
            g_ptr_array_add(matching, g_strdup(names->pdata[i]));
        }
    }
    return names != NULL || forgive(listing) ? g_steal_pointer(&matching) : NULL;
}

/* `folder` is empty or ends with a slash. */
// NOLINTNEXTLINE(misc-no-recursion): once for each step of the pattern
static VvOk find_matches(const VvListing *listing, const char *folder, const char *pattern,
                         GPtrArray *paths) {
    g_autofree char *step = g_strndup(pattern, strcspn(pattern, "/"));
    const char *rest = pattern + strlen(step);
    g_autoptr(GPtrArray) names = names_for_step(listing, folder, step);
    bool done = names != NULL;
    for (guint i = 0; done && i < names->len; i++) {
        g_autofree char *path = g_strconcat(folder, names->pdata[i], NULL);
        g_autofree char *below = g_strconcat(path, "/", NULL);
        VvFileInfo info;
        if (*rest == '\0') {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        } else {
            done = look(listing, path, false, &info) &&
                   (!vv_is_folder(info.kind) ||
                    find_matches(listing, below, rest + strspn(rest, "/"), paths));
        }
    }
    return done;
}

static VvOk add_matches(const VvListing *listing, const GPtrArray *paths) {
    g_autofree char *checked = NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        if ((g_strcmp0(folder, checked) != 0 &&
             !vv_check_not_lake(listing->remote, folder, listing->error)) ||
            (!vv_name_is_bookkeeping(name) && !add_path(listing, paths->pdata[i]))) {
            return false;
        }
        g_free(checked);
        checked = g_steal_pointer(&folder);
    }
    return true;
}

static VvOk add_pattern(const VvListing *listing, const char *pattern, size_t plain) {
    size_t start = plain + strcspn(pattern + plain, PATTERN_CHARACTERS);
    while (start > 0 && pattern[start - 1] != '/') {
        start--;
    }
    g_autofree char *folder = g_strndup(pattern, start);
    g_autoptr(GPtrArray) paths = vv_strings_new();
    const guint before = listing->files->len;
    const bool is_searched = find_matches(listing, folder, pattern + start, paths);
    vv_strings_sort(paths);
    if (!is_searched || !add_matches(listing, paths)) {
        return false;
    }
    if (listing->files->len > before || is_of_source(listing)) {
        return true;
    }
    vv_fail(listing->error, VARVE_FAILURE, "no file matches the pattern %s", pattern);
    return vv_hint(listing->error,
                   "check the folder and the pattern, and that the extract has arrived");
}

VvOk vv_listing_add(const VvListing *listing, const char *path, size_t plain) {
    if (listing->remote != NULL) {
        const char *host = strstr(path, "://") + strlen("://");
        plain = (size_t)(host - path) + strcspn(host, "/");
    }
    const bool is_pattern = strpbrk(path + plain, "*?[") != NULL &&
                            (listing->remote != NULL ? vv_remote_can_list(listing->remote)
                                                     : !g_file_test(path, G_FILE_TEST_EXISTS));
    return is_pattern ? add_pattern(listing, path, plain) : add_path(listing, path);
}

/* As after a shell has expanded a star. A date there is rather meant as the delivery's time. */
static void note_named_partitions(const VvListing *listing) {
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

/* *last is the remote of an earlier argument, whose connection may serve this one too. */
static VvOk add_argument(VvListing listing, const char *argument, VvRemote **last) {
    if ((!vv_is_remote(argument) && strstr(argument, "${") == NULL) ||
        g_file_test(argument, G_FILE_TEST_EXISTS)) {
        return vv_listing_add(&listing, argument, 0);
    }
    g_autofree char *location = vv_location_expand(argument, ".", listing.error);
    if (location == NULL || !vv_is_remote(location)) {
        return location != NULL && vv_listing_add(&listing, location, 0);
    }
    g_autofree char *path = NULL;
    listing.remote = vv_remote_open(location, *last, listing.monitor, &path, listing.error);
    vv_remote_unref(*last);
    *last = listing.remote;
    return listing.remote != NULL && vv_listing_add(&listing, path, 0);
}

GPtrArray *vv_files_list(const char *const *arguments, VvMonitor *monitor, VarveError *error) {
    g_autoptr(GPtrArray) files = vv_listed_array_new();
    g_autoptr(VvRemote) last = NULL;
    const VvListing listing = {.files = files, .monitor = monitor, .error = error};
    for (; arguments != NULL && *arguments != NULL; arguments++) {
        if (!add_argument(listing, *arguments, &last)) {
            return NULL;
        }
    }
    note_named_partitions(&listing);
    return g_steal_pointer(&files);
}
