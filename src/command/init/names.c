/* What the names of files and columns tell. */
#include "command/init/draft.h"

static const char DATES[] =
    "(?<!\\d)((19|20)\\d\\d[-_.]?[01]\\d([-_.]?[0-3]\\d"
    "([-_ .t]?\\d\\d[-_:.]?\\d\\d([-_:.]?\\d\\d(\\.\\d+)?)?(z|\\+\\d\\d:?\\d\\d)?)?)?"
    "|[0-3]?\\d[-_.][0-3]?\\d[-_.](19|20)\\d\\d)(?!\\d)";

static char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

char *vv_init_table_name(const char *path) {
    static const char ENDINGS[] =
        "(\\.[a-z][a-z0-9]{1,6})?(\\.tar|\\.zip)?(\\.gz|\\.zst|\\.bz2|\\.xz)?$";
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *valid = g_utf8_make_valid(file, -1);
    g_autofree char *lower = g_utf8_strdown(valid, -1);
    g_autofree char *stem = replace(lower, ENDINGS, "");
    g_autofree char *undated = replace(stem, DATES, " ");
    g_autofree char *words = replace(undated, "[^\\p{L}\\p{M}\\p{N}]+", " ");
    return g_strdelimit(g_strdup(*g_strstrip(words) != '\0' ? words : "extract"), " ", '_');
}

char *vv_init_undated(const char *path, const char *wildcard) {
    const char *base = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    g_autofree char *dates = g_strconcat("(?i)", DATES, NULL);
    g_autofree char *undated = replace(base, dates, wildcard);
    return g_strdup_printf("%.*s%s", (int)(base - path), path, undated);
}

bool vv_init_name_has(const char *name, const char *words) {
    g_autofree char *spaced = replace(name, "(?<=[a-z])(?=[A-Z])|[^\\p{L}]+", " ");
    g_autofree char *lower = g_ascii_strdown(spaced, -1);
    g_auto(GStrv) own = g_strsplit(lower, " ", -1);
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    for (char **word = own; *word != NULL; word++) {
        if (g_strv_contains((const char *const *)wanted, *word)) {
            return true;
        }
    }
    return false;
}
