/* From what the user named to files: folders, patterns, and what a path says about its file. */
#include <glob.h>
#include <string.h>

#include "base/text.h"
#include "source/files/source.h"

typedef struct {
    GPtrArray *files;
    VvMonitor *monitor;
    VarveError *error;
} Listing;

bool vv_name_is_bookkeeping(const char *name) {
    return g_regex_match_simple(
        "^(\\.|~\\$|_(SUCCESS|started_|committed_))|(~|\\.duckdb(\\.\\w+)?)$|"
        "^(__MACOSX|_temporary|_(common_|spark_)?metadata|Thumbs\\.db|desktop\\.ini|varve\\.yml)$",
        name, G_REGEX_RAW, 0);
}

/* Its files are those of all its versions, and only its log says which are in force. */
VvOk vv_check_not_lake_log(const char *name, const char *holder, VarveError *error) {
    const bool is_delta = g_str_equal(name, "_delta_log");
    if (!is_delta && !g_str_equal(name, ".hoodie")) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s is a %s table, which varve cannot read", holder,
            is_delta ? "Delta Lake" : "Hudi");
    return vv_hint(error, "export its rows as Parquet or CSV");
}

static bool names_column(const char *folder) {
    const char *equals = strchr(folder, '=');
    return equals != NULL && equals != folder;
}

/* As Hive and Spark write it, with %-escapes. */
static void add_unescaped(GStrvBuilder *columns, const char *start, const char *end) {
    g_autofree char *written = g_strndup(start, (gsize)(end - start));
    g_autofree char *unescaped = g_uri_unescape_string(written, NULL);
    g_autofree char *text = g_utf8_make_valid(unescaped != NULL ? unescaped : written, -1);
    g_strv_builder_add(columns, g_str_equal(text, "__HIVE_DEFAULT_PARTITION__") ? "" : text);
}

void vv_add_folder_columns(GStrv *columns, const char *path) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    if (*columns != NULL) {
        g_strv_builder_addv(all, (const char **)*columns);
    }
    for (char **name = names; name[0] != NULL && name[1] != NULL; name++) {
        if (names_column(*name)) {
            const char *equals = strchr(*name, '=');
            add_unescaped(all, *name, equals);
            add_unescaped(all, equals + 1, equals + strlen(equals));
        }
    }
    g_strfreev(*columns);
    *columns = g_strv_builder_end(all);
}

char *vv_file_label(const VvListedFile *file) {
    if (g_str_equal(file->path, "-")) {
        return g_strdup("stdin");
    }
    const char *start = file->path + strlen(file->path);
    for (guint slashes = 0; start > file->path; start--) {
        if (start[-1] == '/' && ++slashes >= file->folders) {
            break;
        }
    }
    return g_utf8_make_valid(start, -1);
}

bool vv_file_is_part(const VvListedFile *file) {
    g_autofree char *name = g_path_get_basename(file->path);
    return file->folders > 1 ||
           (file->folders == 1 &&
            g_regex_match_simple(
                "^(part[-_]?\\d|data_\\d+\\.|\\d{6}_\\d+(\\.|_copy|$)|\\d{8}_\\d{6}_\\d{5}_)", name,
                G_REGEX_RAW | G_REGEX_CASELESS, 0));
}

static bool time_in(const char *path, GTimeZone *zone, int *part, VvTime *time) {
    return part != NULL ? vv_time_in_name_of_part(path, zone, part, time)
                        : vv_time_in_name(path, zone, time);
}

static bool time_in_folders(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time) {
    g_autofree char *path = g_strdup(file->path);
    for (guint i = 0; i < file->folders; i++) {
        g_autofree char *below = path;
        path = g_path_get_dirname(below);
        if (time_in(path, zone, part, time)) {
            return true;
        }
    }
    return false;
}

bool vv_file_time_in_name(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time) {
    return (vv_file_is_part(file) && time_in_folders(file, zone, part, time)) ||
           time_in(file->path, zone, part, time) || time_in_folders(file, zone, part, time);
}

static void free_listed(void *file) {
    g_free(((VvListedFile *)file)->path);
    g_free(file);
}

static void add_file(const Listing *listing, const char *path, guint folders) {
    const VvListedFile file = {g_strdup(path), folders};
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
        } else if (!names_column(name) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            vv_notify(listing->monitor, VARVE_WARNING, "if its files belong here, name it too",
                      "the folder %s is left out: only plain name=value folders are read", path);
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
    if (listing->files->len > before) {
        return true;
    }
    vv_fail(listing->error, VARVE_FAILURE, "the folder %s has no files", path);
    return vv_hint(listing->error, "name the folder that holds the extract's files");
}

static VvOk add_matches(const Listing *listing, const char *pattern) {
    glob_t matches = {0};
    const guint before = listing->files->len;
    bool done = true;
    if (glob(pattern, 0, NULL, &matches) != 0) { // NOLINT(concurrency-mt-unsafe): no tilde
        matches.gl_pathc = 0;
    }
    for (size_t i = 0; done && i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *folder = g_path_get_dirname(path);
        done = vv_check_not_lake_log(name, folder, listing->error) &&
               (vv_name_is_bookkeeping(name) || add_path(listing, path));
    }
    globfree(&matches);
    if (!done || listing->files->len > before) {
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
        if (file->folders != 1 || !names_column(name) ||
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
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_listed);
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
