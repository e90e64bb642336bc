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
    return name[0] == '.' || (name[0] == '_' && strpbrk(name, ".=") == NULL) ||
           g_str_has_prefix(name, "~$");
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

bool vv_file_time_in_name(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time) {
    g_autofree char *path = g_strdup(file->path);
    for (guint folders = 0; part != NULL ? !vv_time_in_name_of_part(path, zone, part, time)
                                         : !vv_time_in_name(path, zone, time);
         folders++) {
        if (folders == file->folders) {
            return false;
        }
        char *above = g_path_get_dirname(path);
        g_free(path);
        path = above;
    }
    return true;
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

/* Its files are those of all its versions, and only its log says which are in force. */
static bool refuse_delta_table(const char *folder, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s is a Delta Lake table, which varve cannot read", folder);
    return vv_hint(error, "export its rows as Parquet or CSV");
}

// NOLINTNEXTLINE(misc-no-recursion): no link is followed, so the longest path bounds it
static VvOk add_folder(const Listing *listing, const char *folder, guint depth) {
    g_autoptr(GPtrArray) names = names_in(folder, listing->error);
    for (guint i = 0; names != NULL && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_equal(name, "_delta_log")) {
            return refuse_delta_table(folder, listing->error);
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
    bool done = glob(pattern, 0, NULL, &matches) == 0; // NOLINT(concurrency-mt-unsafe): no tilde
    if (!done) {
        vv_fail(listing->error, VARVE_FAILURE, "no file matches the pattern %s", pattern);
        vv_hint(listing->error,
                "check the folder and the pattern, and that the extract has arrived");
    }
    for (size_t i = 0; done && i < matches.gl_pathc; i++) {
        done = add_path(listing, matches.gl_pathv[i]);
    }
    globfree(&matches);
    return done;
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
    return g_steal_pointer(&files);
}
