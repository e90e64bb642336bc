#include "base/options.h"

#include <math.h>

#include "base/text.h"

const char *const vv_style_names[] = {"yres", "wherescape", "vault", "bragi",
                                      "dbt",  "dimension",  NULL};

#define ENTRY(symbol, name, type, choices) [VV_OPT_##symbol] = {name, VV_##type##_OPTION, choices},
static const struct {
    const char *name;
    VvOptionType type;
    const char *const *choices;
} OPTIONS[] = {VV_OPTION_TABLE(ENTRY)};

#define READER                                                                                     \
    VV_OPT_ENCODING, VV_OPT_SEPARATOR, VV_OPT_SHEET, VV_OPT_QUOTE, VV_OPT_SKIP_ROWS,               \
        VV_OPT_ESCAPE, VV_OPT_HEADER, VV_OPT_NAMES, VV_OPT_WIDTHS, VV_OPT_SKIP_FOOTER,             \
        VV_OPT_TRAILER, VV_OPT_NULLS, VV_OPT_TRIM, VV_OPT_ROWS, VV_OPT_MEMBER, VV_OPT_FINER_TIMES
#define PAGE                                                                                       \
    VV_OPT_SEARCH, VV_OPT_MATCH, VV_OPT_SORT, VV_OPT_DESCENDING, VV_OPT_LIMIT, VV_OPT_OFFSET,      \
        VV_OPT_COUNT
#define TAKES(list, ...) const VvOption list[] = {__VA_ARGS__, VV_NO_OPTION}

TAKES(vv_open_options, VV_OPT_DB, VV_OPT_MODEL, VV_OPT_WAIT, VV_OPT_MEMORY);
TAKES(vv_load_options, VV_OPT_REPLACES, VV_OPT_ENTITY, VV_OPT_KEY, VV_OPT_AT, VV_OPT_YES,
      VV_OPT_KEEP_GOING, VV_OPT_DRY_RUN, VV_OPT_SOURCE, VV_OPT_EXPECT_ROWS, VV_OPT_CONTRACT,
      VV_OPT_DELIVERY, VV_OPT_QUERY, VV_OPT_NO_CACHE, VV_OPT_MODE, VV_OPT_TIME_COLUMN,
      VV_OPT_BATCH_COLUMN, VV_OPT_DELETE_MARKER, VV_OPT_SEQUENCE, VV_OPT_DUPLICATES,
      VV_OPT_MAX_DELETES, VV_OPT_MAX_CHANGES, VV_OPT_MAX_ADDS, VV_OPT_BAD_ROWS, VV_OPT_SHORT_ROWS,
      VV_OPT_MISSING_COLUMNS, VV_OPT_TIME_ZONE, VV_OPT_WINDOW, VV_OPT_WINDOW_FROM, VV_OPT_UNCHANGED,
      VV_OPT_ENVELOPE, READER);
TAKES(vv_sync_options, VV_OPT_AT, VV_OPT_KEEP_GOING, VV_OPT_DISMISS, VV_OPT_DRY_RUN,
      VV_OPT_NO_CACHE, VV_OPT_SYNC_MODE, VV_OPT_MAX_DELETES, VV_OPT_MAX_CHANGES, VV_OPT_MAX_ADDS,
      VV_OPT_DUPLICATES, VV_OPT_BAD_ROWS, VV_OPT_SHORT_ROWS, VV_OPT_MISSING_COLUMNS,
      VV_OPT_WINDOW_FROM, VV_OPT_FOLLOW, VV_OPT_RELEASE);
TAKES(vv_status_options, VV_OPT_AT, VV_OPT_EACH);
TAKES(vv_syncs_options, VV_OPT_LAST);
TAKES(vv_import_options, VV_OPT_STYLE, VV_OPT_KEY, VV_OPT_OVERLAPS, VV_OPT_IMPORT_MODE,
      VV_OPT_SOURCE, VV_OPT_TIME_ZONE, VV_OPT_DRY_RUN, VV_OPT_QUERY, VV_OPT_SURROGATE_KEYS, READER);
TAKES(vv_undo_options, VV_OPT_UNDO_LOAD, VV_OPT_DRY_RUN);
TAKES(vv_erase_options, VV_OPT_YES, VV_OPT_LIFT, VV_OPT_DRY_RUN, VV_OPT_CASCADE, VV_OPT_COLUMN,
      VV_OPT_KEYS, VV_OPT_NULL_AS, READER);
TAKES(vv_drop_options, VV_OPT_YES, VV_OPT_DRY_RUN);
TAKES(vv_rename_options, VV_OPT_DRY_RUN);
TAKES(vv_rebuild_options, VV_OPT_KEY, VV_OPT_YES, VV_OPT_DRY_RUN);
TAKES(vv_prune_options, VV_OPT_BEFORE, VV_OPT_ARCHIVE, VV_OPT_YES, VV_OPT_DRY_RUN);
TAKES(vv_copy_options, VV_OPT_TO, VV_OPT_REPLACE, VV_OPT_YES, VV_OPT_DRY_RUN);
TAKES(vv_maintain_options, VV_OPT_KEEP_FILES, VV_OPT_DRY_RUN);
TAKES(vv_apply_options, VV_OPT_DRY_RUN);
TAKES(vv_init_options, VV_OPT_MODEL, VV_OPT_DRY_RUN, READER);
TAKES(vv_snapshot_options, VV_OPT_DATE, VV_OPT_ENTITY, VV_OPT_CONTRACT, VV_OPT_RULES, VV_OPT_AT,
      VV_OPT_DRY_RUN);
TAKES(vv_show_options, VV_OPT_AT, VV_OPT_KNOWN_AT, VV_OPT_CONTRACT, VV_OPT_RULES, PAGE,
      VV_OPT_SNAPSHOT, VV_OPT_RESTATED);
TAKES(vv_history_options, VV_OPT_STYLE, VV_OPT_KNOWN_AT, VV_OPT_NULL_AS);
TAKES(vv_times_options, VV_OPT_KNOWN_AT, VV_OPT_SAMPLE);
TAKES(vv_changes_options, VV_OPT_FROM, VV_OPT_TO, VV_OPT_LOAD, VV_OPT_EACH, VV_OPT_WITH_OLD,
      VV_OPT_SUMMARY, VV_OPT_SNAPSHOT, VV_OPT_BY_LOAD, PAGE);
TAKES(vv_summary_options, VV_OPT_FROM, VV_OPT_TO, VV_OPT_LOAD, VV_OPT_SUMMARY, VV_OPT_SNAPSHOT);
TAKES(vv_causes_options, VV_OPT_SNAPSHOT, VV_OPT_BY_LOAD, VV_OPT_LIMIT);
TAKES(vv_objects_options, VV_OPT_DIFF);
TAKES(vv_sql_options, VV_OPT_DIALECT, VV_OPT_PART, VV_OPT_SCRIPT_MODE);
TAKES(vv_page_options, PAGE);

const char *vv_option_name(VvOption option) {
    return OPTIONS[option].name;
}

VvOptionType vv_option_type(VvOption option) {
    return OPTIONS[option].type;
}

const char *const *vv_option_choices(VvOption option) {
    return OPTIONS[option].choices;
}

VvOption vv_option_find(const VvOption *list, const char *name) {
    while (*list != VV_NO_OPTION && !g_str_equal(OPTIONS[*list].name, name)) {
        list++;
    }
    return *list;
}

int vv_choice_find(const char *const *choices, const char *word) {
    for (int i = 0; word != NULL && choices[i] != NULL; i++) {
        if (g_ascii_strcasecmp(word, choices[i]) == 0) {
            return i;
        }
    }
    return -1;
}

bool vv_hint_choices(VarveError *error, const char *word, const char *plural,
                     const char *const *choices) {
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    const char *nearest = word != NULL ? vv_nearest(word, choices) : NULL;
    return nearest != NULL ? vv_hint(error, "did you mean %s? The %s are %s", nearest, plural, all)
                           : vv_hint(error, "the %s are %s", plural, all);
}

bool vv_option_refuse(VvOption option, const char *text, VarveError *error) {
    const char *name = OPTIONS[option].name;
    g_autofree char *shown = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "--%s cannot be %s", name, shown);
    switch (OPTIONS[option].type) {
    case VV_FLAG_OPTION:
        vv_fail(error, VARVE_USAGE, "the switch --%s must be true or false, not %s", name, shown);
        return vv_hint(error, "give it the value true, or leave it out");
    case VV_COUNT_OPTION:
    case VV_SERIAL_OPTION:
        return vv_fail(error, VARVE_USAGE, "--%s needs a whole number, 0 or more, not %s", name,
                       shown);
    case VV_CHOICE_OPTION:
        return vv_hint_choices(error, text, "choices", OPTIONS[option].choices);
    case VV_SIZE_OPTION:
        return vv_hint(error, "give a size with its unit, such as 512MB or 2GB");
    case VV_SECONDS_OPTION:
        return vv_hint(error, "give a number of seconds, such as --%s 10", name);
    case VV_LIST_OPTION:
        return vv_hint(error, "put commas between the items, and double quotes around one that "
                              "holds a comma or a quote, as in a,\"b, \"\"c\"\"\"");
    default:
        return false;
    }
}

/* Negative unless the text is a size. */
static int64_t parse_size(const char *text) {
    static const char *const UNITS[] = {"KB",  "MB",  "GB",  "TB",  "M", "G",
                                        "KiB", "MiB", "GiB", "TiB", NULL};
    static const double BYTES[] = {1e3, 1e6, 1e9, 1e12, 1e6, 1e9, 0x1p10, 0x1p20, 0x1p30, 0x1p40};
    char *rest = NULL;
    const double amount = g_ascii_strtod(text, &rest);
    const int unit = vv_choice_find(UNITS, *rest == ' ' ? rest + 1 : rest);
    const double size = unit >= 0 ? amount * BYTES[unit] : 0;
    return size >= 1 && size <= 0x1p62 ? (int64_t)size : -1;
}

static bool is_seconds(const char *text) {
    char *end = NULL;
    const double seconds = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(seconds) && seconds >= 0;
}

/* Appends the item at *text, and moves on to what follows it. False for an unclosed quote. */
static bool take_item(const char **text, GPtrArray *items) {
    const char *at = *text + strspn(*text, " ");
    if (*at != '"') {
        *text = at + strcspn(at, ",");
        g_ptr_array_add(items, g_strchomp(g_strndup(at, (gsize)(*text - at))));
        return true;
    }
    GString *item = g_string_new("");
    for (at++; *at != '\0' && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1) {
        g_string_append_c(item, *at);
    }
    g_ptr_array_add(items, g_string_free(item, FALSE));
    *text = *at == '"' ? at + 1 + strspn(at + 1, " ") : at;
    return *at == '"';
}

/* NULL unless the text is a list. */
static GPtrArray *parse_list(const char *text) {
    g_autoptr(GPtrArray) items = vv_strings_new();
    bool is_sound = g_utf8_validate(text, -1, NULL);
    for (bool has_more = *text != '\0'; is_sound && has_more; has_more = *text++ == ',') {
        is_sound = take_item(&text, items) && (*text == ',' || *text == '\0');
    }
    return is_sound ? g_steal_pointer(&items) : NULL;
}

static bool is_list(const char *text) {
    g_autoptr(GPtrArray) items = parse_list(text);
    return items != NULL;
}

/* Negative unless the text has the option's type. */
static int64_t parse(VvOption option, const char *text) {
    gint64 number = 0;
    switch (OPTIONS[option].type) {
    case VV_FLAG_OPTION:
        return vv_choice_find(VV_WORDS("false", "true"), text);
    case VV_COUNT_OPTION:
    case VV_SERIAL_OPTION:
        return g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &number, NULL) ? number : -1;
    case VV_CHOICE_OPTION:
        return vv_choice_find(OPTIONS[option].choices, text);
    case VV_SIZE_OPTION:
        return parse_size(text);
    case VV_SECONDS_OPTION:
        return is_seconds(text) ? 0 : -1;
    case VV_LIST_OPTION:
        return is_list(text) ? 0 : -1;
    default:
        return 0;
    }
}

VvOk vv_option_parse(VvOptions options, VvOption option, int64_t *value, VarveError *error) {
    const char *text = vv_option_text(options, option);
    if (text == NULL) {
        return true;
    }
    const int64_t parsed = parse(option, text);
    if (parsed < 0) {
        return vv_option_refuse(option, text, error);
    }
    *value = parsed;
    return parsed > 0 || OPTIONS[option].type != VV_SERIAL_OPTION ||
           vv_fail(error, VARVE_USAGE, "%s 0 does not exist: the numbers start at 1",
                   OPTIONS[option].name);
}

static bool refuse_unknown(const char *name, const VvOption *known, VarveError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; *known != VV_NO_OPTION; known++) {
        g_ptr_array_add(names, (char *)OPTIONS[*known].name);
    }
    const char *nearest = vv_nearest(name, (const char *const *)names->pdata);
    vv_fail(error, VARVE_USAGE, "unknown option --%s", name);
    return nearest != NULL && vv_hint(error, "did you mean --%s?", nearest);
}

VvOk vv_options_check(VvOptions options, const VvOption *known, VarveError *error) {
    for (; options != NULL && options[0] != NULL; options += 2) {
        const VvOption option = vv_option_find(known, options[0]);
        int64_t value = 0;
        if (option == VV_NO_OPTION) {
            return refuse_unknown(options[0], known, error);
        }
        if (options[1] == NULL) {
            return vv_fail(error, VARVE_USAGE, "the option --%s has no value", options[0]);
        }
        if (option != VV_OPT_SKIP_ROWS && !vv_option_parse(options, option, &value, error)) {
            return false;
        }
        if (vv_option_is_given(options + 2, option)) {
            vv_fail(error, VARVE_USAGE, "the option --%s is given twice", options[0]);
            return vv_hint(error, "give it once");
        }
    }
    return true;
}

const char *vv_option_text(VvOptions options, VvOption option) {
    for (; options != NULL && options[0] != NULL && options[1] != NULL; options += 2) {
        if (g_strcmp0(options[0], OPTIONS[option].name) == 0) {
            return options[1];
        }
    }
    return NULL;
}

bool vv_option_is_given(VvOptions options, VvOption option) {
    return vv_option_text(options, option) != NULL;
}

VvOption vv_options_first(VvOptions options, const VvOption *list) {
    while (*list != VV_NO_OPTION && !vv_option_is_given(options, *list)) {
        list++;
    }
    return *list;
}

static int64_t value_of(VvOptions options, VvOption option, int64_t absent) {
    const char *text = vv_option_text(options, option);
    return text != NULL ? parse(option, text) : absent;
}

bool vv_option_flag(VvOptions options, VvOption option) {
    g_assert(OPTIONS[option].type == VV_FLAG_OPTION);
    return value_of(options, option, 0) == 1;
}

int64_t vv_option_integer(VvOptions options, VvOption option, int64_t absent) {
    const VvOptionType type = OPTIONS[option].type;
    g_assert(type == VV_COUNT_OPTION || type == VV_SERIAL_OPTION || type == VV_SIZE_OPTION);
    return value_of(options, option, absent);
}

int vv_option_choice(VvOptions options, VvOption option, int absent) {
    g_assert(OPTIONS[option].type == VV_CHOICE_OPTION);
    return (int)value_of(options, option, absent);
}

double vv_option_seconds(VvOptions options, VvOption option, double absent) {
    g_assert(OPTIONS[option].type == VV_SECONDS_OPTION);
    const char *text = vv_option_text(options, option);
    return text != NULL ? g_ascii_strtod(text, NULL) : absent;
}

GPtrArray *vv_option_list(VvOptions options, VvOption option) {
    g_assert(OPTIONS[option].type == VV_LIST_OPTION);
    const char *text = vv_option_text(options, option);
    return parse_list(text != NULL ? text : "");
}

char *vv_list_text(const GPtrArray *items) {
    GString *text = g_string_new("");
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(GString) item = g_string_new(items->pdata[i]);
        const char *quote =
            g_regex_match_simple("^$|^\\s|\\s$|[,\"]", item->str, G_REGEX_RAW, 0) ? "\"" : "";
        g_string_replace(item, "\"", "\"\"", 0);
        g_string_append_printf(text, "%s%s%s%s", i > 0 ? "," : "", quote, item->str, quote);
    }
    return g_string_free(text, FALSE);
}

void vv_options_set(GStrv *options, VvOption option, const char *value) {
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **pair = *options; pair != NULL && pair[0] != NULL; pair += 2) {
        if (!g_str_equal(pair[0], OPTIONS[option].name)) {
            g_strv_builder_add_many(list, pair[0], pair[1], NULL);
        }
    }
    g_strv_builder_add_many(list, OPTIONS[option].name, value, NULL);
    g_strfreev(*options);
    *options = g_strv_builder_end(list);
}
