/* What a path says about its file: whether it holds rows, its columns, its label and its time. */
#include <string.h>

#include "base/text.h"
#include "source/files/source.h"

/* Compiles the pattern once, as it is tried on every name of a listing. */
static bool matches(GRegex **compiled, const char *pattern, const char *name) {
    if (g_once_init_enter(compiled)) {
        g_once_init_leave(compiled, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    }
    return g_regex_match(*compiled, name, 0, NULL);
}

bool vv_name_is_bookkeeping(const char *name) {
    static GRegex *compiled;
    return matches(
        &compiled,
        "^(\\.|~\\$|_(started|committed)_(vacuum)?\\d)|(~|\\.duckdb(\\.\\w+\\.cache)?(\\.\\w+)?)$|"
        "^(__MACOSX|_SUCCESS|_temporary|_(common_|spark_)?metadata|Thumbs\\.db|desktop\\.ini|"
        "varve\\.yml)$",
        name);
}

/* Such a table's files are those of all its versions, and only its log says which are in force. */
static const struct {
    const char *log, *kind;
} LAKES[] = {{"_delta_log", "Delta Lake"}, {".hoodie", "Hudi"}};

VvOk vv_check_not_lake_log(const char *name, const char *holder, VarveError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(LAKES); i++) {
        if (g_str_equal(name, LAKES[i].log)) {
            vv_fail(error, VARVE_REFUSED, "%s is a %s table, which varve cannot read", holder,
                    LAKES[i].kind);
            return vv_hint(error, "export its rows as Parquet or CSV");
        }
    }
    return true;
}

VvOk vv_check_not_lake(VvRemote *remote, const char *folder, VarveError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(LAKES); i++) {
        g_autofree char *log = g_build_filename(folder, LAKES[i].log, NULL);
        VvFileInfo info;
        if (!vv_place_look(remote, log, false, &info, error) ||
            (vv_is_folder(info.kind) && !vv_check_not_lake_log(LAKES[i].log, folder, error))) {
            return false;
        }
    }
    return true;
}

bool vv_folder_names_column(const char *folder) {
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
        if (vv_folder_names_column(*name)) {
            const char *equals = strchr(*name, '=');
            add_unescaped(all, *name, equals);
            add_unescaped(all, equals + 1, equals + strlen(equals));
        }
    }
    g_strfreev(*columns);
    *columns = g_strv_builder_end(all);
}

char *vv_file_label(const VvListedFile *file) {
    if (file->frame != NULL || g_str_equal(file->path, "-")) {
        return g_strdup(file->frame != NULL ? "frame" : "stdin");
    }
    const char *start = file->path + strlen(file->path);
    for (guint slashes = 0; start > file->path; start--) {
        if (start[-1] == '/' && ++slashes >= file->folders) {
            break;
        }
    }
    return g_utf8_make_valid(start, -1);
}

char *vv_file_folder(const VvListedFile *file) {
    char *folder = g_path_get_dirname(file->path);
    for (guint i = 1; i < file->folders; i++) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
    return folder;
}

/* Whatever time such a name spells is that of its writing, or chance. */
static bool is_named_by_machine(const VvListedFile *file) {
    static GRegex *compiled;
    static const char NAMES[] = "(?i)^part[-_]?\\d{1,5}(?!\\d|-\\d\\d-\\d\\d\\b)|" /* Spark, Dask */
                                "^data_\\d{1,5}(_\\d{1,3})*\\.|" /* DuckDB, Snowflake */
                                "^\\d{4}_part_\\d|"              /* Redshift */
                                "^\\d{6}_\\d+(\\.|_copy|$)|"     /* Hive */
                                "^\\d{8}_\\d{6}_\\d{5}_|"        /* Trino */
                                "^[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}"; /* a UUID */
    g_autofree char *name = g_path_get_basename(file->path);
    return file->folders > 0 && matches(&compiled, NAMES, name);
}

bool vv_file_is_part(const VvListedFile *file) {
    return file->folders > 1 || is_named_by_machine(file);
}

static bool time_in(const char *path, GTimeZone *zone, int *part, VvTime *time) {
    return part != NULL ? vv_time_in_name_of_part(path, zone, part, time)
                        : vv_time_in_name(path, zone, time);
}

/* The outermost has the say: a date below it partitions that export. */
static bool time_in_folders(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time) {
    g_autofree char *path = g_strdup(file->path);
    g_autofree char *dated = NULL;
    for (guint i = 0; i < file->folders; i++) {
        g_autofree char *below = path;
        path = g_path_get_dirname(below);
        if (time_in(path, zone, part != NULL ? &(int){0} : NULL, &(VvTime){0})) {
            g_free(dated);
            dated = g_strdup(path);
        }
    }
    return dated != NULL && time_in(dated, zone, part, time);
}

bool vv_file_time_in_name(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time) {
    return (is_named_by_machine(file) && time_in_folders(file, zone, part, time)) ||
           time_in(file->path, zone, part, time) || time_in_folders(file, zone, part, time);
}

static bool spells_day(const VvSource *source, const char *column, VvTime day) {
    for (char **pair = source->columns; pair != NULL && pair[0] != NULL; pair += 2) {
        VvTime time = VV_NO_TIME;
        if (g_str_equal(pair[0], column) && vv_time_in_name(pair[1], NULL, &time)) {
            return time / VV_DAY == day / VV_DAY;
        }
    }
    return false;
}

static bool all_spell_day(const GPtrArray *files, const char *column, VvTime day) {
    for (guint i = 0; i < files->len; i++) {
        const GPtrArray *sources = ((const VvFile *)files->pdata[i])->sources;
        for (guint j = 0; j < sources->len; j++) {
            if (!spells_day(sources->pdata[j], column, day)) {
                return false;
            }
        }
    }
    return true;
}

const char *vv_files_dating_column(const GPtrArray *files, VvTime day) {
    const GPtrArray *sources = ((const VvFile *)files->pdata[0])->sources;
    char **pair = sources->len > 0 ? ((const VvSource *)sources->pdata[0])->columns : NULL;
    for (; pair != NULL && pair[0] != NULL; pair += 2) {
        if (all_spell_day(files, pair[0], day)) {
            return pair[0];
        }
    }
    return NULL;
}
