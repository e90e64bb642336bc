/* Finds the pattern by which `varve sync` can take a table's dated files, and those to come. */
#include <stdlib.h>

#include "command/init/draft.h"
#include "source/files/files.h"

bool vv_init_is_series(const GPtrArray *paths) {
    g_autofree VvTime *times = g_new0(VvTime, paths->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < paths->len; i++) {
        if (!vv_time_in_name(paths->pdata[i], NULL, &times[i]) ||
            !g_hash_table_add(seen, &times[i])) {
            return false;
        }
    }
    return true;
}

/* The folder as seen from `base`, by their real paths. NULL if either is not there. */
static char *seen_from(const char *base, const char *folder) {
    g_autofree char *from = realpath(base, NULL);
    g_autofree char *to = realpath(folder, NULL);
    if (from == NULL || to == NULL) {
        return NULL;
    }
    g_auto(GStrv) ups = g_strsplit(from + 1, "/", -1);
    g_auto(GStrv) downs = g_strsplit(to + 1, "/", -1);
    size_t shared = 0;
    while (ups[shared] != NULL && g_strcmp0(ups[shared], downs[shared]) == 0) {
        shared++;
    }
    GString *way = g_string_new("");
    for (size_t i = shared; ups[i] != NULL; i++) {
        g_string_append(way, "../");
    }
    for (size_t i = shared; downs[i] != NULL; i++) {
        g_string_append_printf(way, "%s/", downs[i]);
    }
    return g_string_free(way, FALSE);
}

/* The path as the model file must spell it. NULL if no pattern can. */
static char *for_model(const char *path, const char *model_folder) {
    g_autofree char *spelled = NULL;
    if (g_str_equal(model_folder, ".") || g_path_is_absolute(path) || strstr(path, "://") != NULL) {
        spelled = g_strdup(path);
    } else {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *way = seen_from(model_folder, folder);
        spelled = way != NULL ? g_strconcat(way, name, NULL) : NULL;
    }
    return spelled != NULL && g_utf8_validate(spelled, -1, NULL) &&
                   strpbrk(spelled, "*?[\\$") == NULL
               ? g_steal_pointer(&spelled)
               : NULL;
}

/* NULL unless the paths differ in nothing but their dates. */
static char *common_pattern(const GPtrArray *paths, const char *model_folder,
                            const char *wildcard) {
    g_autofree char *common = NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = for_model(paths->pdata[i], model_folder);
        g_autofree char *pattern = path != NULL ? vv_init_undated(path, wildcard) : NULL;
        if (pattern == NULL || g_str_equal(pattern, path) ||
            (common != NULL && !g_str_equal(common, pattern))) {
            return NULL;
        }
        g_free(common);
        common = g_steal_pointer(&pattern);
    }
    return g_steal_pointer(&common);
}

static bool finds_just(const GPtrArray *paths, char *pattern, const char *model_folder,
                       VvMonitor *monitor) {
    VarveError ignored = {0};
    const VvTableSource source = {.files = pattern, .dating = VV_BY_NAME};
    g_autoptr(GPtrArray) found = vv_files_in_source(&source, model_folder, monitor, &ignored);
    for (guint i = 0; found != NULL && i < found->len; i++) {
        if (((const VvListedFile *)found->pdata[i])->folders > 0) {
            return false;
        }
    }
    return found != NULL && found->len == paths->len;
}

char *vv_init_pattern(const GPtrArray *paths, const char *model_path, VvMonitor *monitor) {
    /* The second keeps shops_*.csv from taking shops_eu_2024-01-02.csv. */
    static const char *const WILDCARDS[] = {"*", "[0-9]*"};
    g_autofree char *folder = g_path_get_dirname(model_path);
    for (size_t i = 0; i < G_N_ELEMENTS(WILDCARDS) && vv_init_is_series(paths); i++) {
        g_autofree char *pattern = common_pattern(paths, folder, WILDCARDS[i]);
        if (pattern != NULL && finds_just(paths, pattern, folder, monitor)) {
            return g_steal_pointer(&pattern);
        }
    }
    return NULL;
}
