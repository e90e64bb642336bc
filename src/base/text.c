#include "base/text.h"

#include <string.h>

enum { EXCERPT_CHARACTERS = 60, LONGEST_COMPARED = 128 };

static bool is_plain_ascii(const char *name) {
    size_t length = strlen(name);
    return g_str_is_ascii(name) &&
           (length == 0 || (!g_ascii_isspace(name[0]) && !g_ascii_isspace(name[length - 1])));
}

static char *strip_unicode_spaces(const char *text) {
    const char *end = text + strlen(text);
    while (text < end && g_unichar_isspace(g_utf8_get_char(text))) {
        text = g_utf8_next_char(text);
    }
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end)))) {
        end = g_utf8_prev_char(end);
    }
    return g_strndup(text, (gsize)(end - text));
}

char *vv_name_fold(const char *name) {
    if (is_plain_ascii(name)) {
        return g_ascii_strdown(name, -1);
    }
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *stripped = strip_unicode_spaces(valid);
    g_autofree char *folded = g_utf8_casefold(stripped, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

bool vv_name_equal(const char *a, const char *b) {
    if (is_plain_ascii(a) && is_plain_ascii(b)) {
        return g_ascii_strcasecmp(a, b) == 0;
    }
    g_autofree char *left = vv_name_fold(a);
    g_autofree char *right = vv_name_fold(b);
    return strcmp(left, right) == 0;
}

/* Edits needed, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
    size_t height = MIN(strlen(a), LONGEST_COMPARED);
    size_t width = MIN(strlen(b), LONGEST_COMPARED);
    guint8 cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= height; i++) {
        for (size_t j = 0; j <= width; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (guint8)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (guint8)best;
        }
    }
    return cost[height][width];
}

const char *vv_nearest(const char *word, const char *const *candidates) {
    g_autofree char *wanted = vv_name_fold(word);
    size_t allowed = MAX(1, (strlen(wanted) + 1) / 3);
    const char *best = NULL;
    size_t best_distance = allowed + 1;
    for (; *candidates != NULL; candidates++) {
        g_autofree char *candidate = vv_name_fold(*candidates);
        size_t distance = edit_distance(wanted, candidate);
        bool is_part = MIN(strlen(wanted), strlen(candidate)) >= 3 &&
                       (strstr(candidate, wanted) != NULL || strstr(wanted, candidate) != NULL);
        distance = is_part ? MIN(distance, allowed) : distance;
        if (distance < best_distance) {
            best = *candidates;
            best_distance = distance;
        }
    }
    return best;
}

char *vv_excerpt(const char *text, gssize length) {
    if (text == NULL) {
        return g_strdup("NULL");
    }
    gssize whole = length < 0 ? (gssize)strlen(text) : length;
    g_autofree char *valid = g_utf8_make_valid(text, MIN(whole, (EXCERPT_CHARACTERS + 1) * 4L));
    GString *excerpt = g_string_new("\"");
    const char *next = valid;
    for (int shown = 0; *next != '\0' && shown < EXCERPT_CHARACTERS; shown++) {
        gunichar character = g_utf8_get_char(next);
        if (character == '\n') {
            g_string_append(excerpt, "\\n");
        } else if (g_unichar_iscntrl(character)) {
            g_string_append_printf(excerpt, "\\x%02x", character);
        } else {
            g_string_append_unichar(excerpt, character);
        }
        next = g_utf8_next_char(next);
    }
    g_string_append(excerpt, *next == '\0' ? "\"" : "...\"");
    return g_string_free(excerpt, FALSE);
}

char *vv_shell_word(const char *word) {
    const bool is_plain = g_regex_match_simple("^[-\\w./=:+,@]+\\z", word, G_REGEX_RAW, 0);
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

char *vv_join(const GPtrArray *items, const char *separator) {
    GString *joined = g_string_new("");
    for (guint i = 0; i < items->len; i++) {
        g_string_append(joined, i > 0 ? separator : "");
        g_string_append(joined, items->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

static char *list_some(const GPtrArray *names, guint most, bool quotes) {
    GString *list = g_string_new("");
    for (guint i = 0; i < MIN(names->len, most); i++) {
        const char *name = names->pdata[i];
        g_autofree char *quoted = quotes ? vv_excerpt(name, -1) : NULL;
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", quotes ? quoted : name);
    }
    if (names->len > most) {
        g_string_append_printf(list, " and %u more", names->len - most);
    }
    return g_string_free(list, FALSE);
}

char *vv_list_some(const GPtrArray *names, guint most) {
    return list_some(names, most, false);
}

char *vv_quote_some(const GPtrArray *names, guint most) {
    return list_some(names, most, true);
}

GPtrArray *vv_strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

GPtrArray *vv_strings_copy(const GPtrArray *items) {
    GPtrArray *copy = vv_strings_new();
    for (guint i = 0; i < items->len; i++) {
        g_ptr_array_add(copy, g_strdup(items->pdata[i]));
    }
    return copy;
}

static gint by_bytes(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void vv_strings_sort(GPtrArray *items) {
    g_ptr_array_sort(items, by_bytes);
}

int vv_names_find(const GPtrArray *names, const char *name) {
    for (guint i = 0; i < names->len; i++) {
        if (vv_name_equal(names->pdata[i], name)) {
            return (int)i;
        }
    }
    return -1;
}

void vv_names_add(GPtrArray *names, const char *name) {
    if (vv_names_find(names, name) < 0) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

VvCountText vv_count(int64_t count, const char *noun) {
    VvCountText counted;
    g_snprintf(counted.text, sizeof counted.text, "%" G_GINT64_FORMAT " %s%s", count, noun,
               count == 1 ? "" : "s");
    return counted;
}

const char *vv_names_claim(GPtrArray *names, int number, const char *name) {
    char *claimed = g_strdup(name);
    for (; vv_names_find(names, claimed) >= 0; number++) {
        g_free(claimed);
        claimed = g_strdup_printf("%s_%d", name, number);
    }
    g_ptr_array_add(names, claimed);
    return claimed;
}
