/* Parses the options that describe a file's layout. */
#include <string.h>

#include "base/text.h"
#include "model/table/table.h"

enum { WIDEST_COLUMN = 1000000, CUT = 1 /* among the choices of VV_OPT_FINER_TIMES */ };

static bool refuse(VvOptions options, VvOption option, VarveError *error) {
    g_autofree char *shown = vv_excerpt(vv_option_text(options, option), -1);
    return vv_fail(error, VARVE_USAGE, "%s cannot be %s", vv_option_name(option), shown);
}

/* With the word none, a flag turns off what the model says. */
static const char *text_if_any(VvOptions options, VvOption option) {
    const char *text = vv_option_text(options, option);
    return text != NULL && text[0] != '\0' && !g_str_equal(text, "none") ? text : NULL;
}

static GPtrArray *list_if_any(VvOptions options, VvOption option) {
    return vv_option_list(text_if_any(options, option) != NULL ? options : NULL, option);
}

VvOk vv_file_layout_character(VvOptions options, VvOption option, char *character,
                              VarveError *error) {
    const char *value = vv_option_text(options, option);
    if (value == NULL) {
        return true;
    }
    if (strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0) {
        *character = '\t';
    } else if (strcmp(value, "none") == 0) {
        *character = VV_NO_CHARACTER;
    } else if (strlen(value) == 1 && g_str_is_ascii(value) && strchr("\r\n", value[0]) == NULL) {
        *character = value[0];
    } else {
        g_autofree char *shown = vv_excerpt(value, -1);
        vv_fail(error, VARVE_USAGE, "%s cannot be %s %s", shown,
                option == VV_OPT_ESCAPE ? "an" : "a", vv_option_name(option));
        return vv_hint(error, "give the %s as one ASCII character, or the word tab or none",
                       vv_option_name(option));
    }
    return true;
}

static VvOk parse_header(VvOptions options, size_t *rows, VarveError *error) {
    *rows = (size_t)vv_option_integer(options, VV_OPT_HEADER, 1);
    if (*rows <= VV_MOST_HEADER_ROWS) {
        return true;
    }
    refuse(options, VV_OPT_HEADER, error);
    return vv_hint(error,
                   "give the number of header rows, up to %d; the lines above them are "
                   "skip_rows",
                   VV_MOST_HEADER_ROWS);
}

static VvOk check_names(VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) names = vv_option_list(options, VV_OPT_NAMES);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        if (!g_hash_table_add(seen, vv_name_fold(names->pdata[i])) ||
            vv_name_equal(names->pdata[i], "")) {
            g_autofree char *shown = vv_excerpt(names->pdata[i], -1);
            vv_fail(error, VARVE_USAGE, "names has the empty or repeated name %s", shown);
            return vv_hint(error, "give each column of the file a name of its own; one that is "
                                  "not wanted can have `retired: true` in varve.yml");
        }
    }
    return true;
}

static VvOk parse_widths(VvOptions options, GArray *widths, VarveError *error) {
    g_autoptr(GPtrArray) items = list_if_any(options, VV_OPT_WIDTHS);
    for (guint i = 0; i < items->len; i++) {
        guint64 width = 0;
        if (!g_ascii_string_to_unsigned(items->pdata[i], 10, 1, WIDEST_COLUMN, &width, NULL)) {
            refuse(options, VV_OPT_WIDTHS, error);
            return vv_hint(error, "list the number of characters in each column, from 1 on");
        }
        g_array_append_vals(widths, &(size_t){width}, 1);
    }
    return true;
}

static VvOk parse_trailer(VvOptions options, GRegex **trailer, VarveError *error) {
    const char *pattern = text_if_any(options, VV_OPT_TRAILER);
    g_autoptr(GError) fault = NULL;
    if (pattern == NULL || (g_utf8_validate(pattern, -1, NULL) &&
                            (*trailer = g_regex_new(pattern, 0, 0, &fault)) != NULL)) {
        return true;
    }
    refuse(options, VV_OPT_TRAILER, error);
    return vv_hint(error, "give a regular expression, such as 'TRL\\|(\\d+)'%s%s",
                   fault != NULL ? "\n" : "", fault != NULL ? fault->message : "");
}

static VvOk check_rows(VvOptions options, VarveError *error) {
    const char *path = text_if_any(options, VV_OPT_ROWS);
    if (path == NULL || g_utf8_validate(path, -1, NULL)) {
        return true;
    }
    refuse(options, VV_OPT_ROWS, error);
    return vv_hint(error, "give a dotted path, such as result.records");
}

VvOk vv_file_layout_check(VvOptions options, VvOption option, VarveError *error) {
    g_autoptr(GArray) widths = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GRegex) trailer = NULL;
    switch (option) {
    case VV_OPT_SEPARATOR:
    case VV_OPT_QUOTE:
    case VV_OPT_ESCAPE:
        return vv_file_layout_character(options, option, &(char){0}, error);
    case VV_OPT_HEADER:
        return parse_header(options, &(size_t){0}, error);
    case VV_OPT_NAMES:
        return check_names(options, error);
    case VV_OPT_WIDTHS:
        return parse_widths(options, widths, error);
    case VV_OPT_TRAILER:
        return parse_trailer(options, &trailer, error);
    default:
        return true;
    }
}

static VvOk check_together(const VvFileLayout *reading, VarveError *error) {
    const guint names = reading->names->len;
    if (reading->header_rows == 0 && names == 0) {
        vv_fail(error, VARVE_USAGE, "a file without a header needs names for its columns");
        return vv_hint(error, "list them in order, as `names: [id, name]` beside `header: 0`, or "
                              "as --names id,name");
    }
    if (names > 0 && reading->widths->len > 0 && names != reading->widths->len) {
        vv_fail(error, VARVE_USAGE, "there are %u names for %u widths", names,
                reading->widths->len);
        return vv_hint(error, "give each column a name and a width");
    }
    return true;
}

VvFileLayout *vv_file_layout_new(VvOptions options, VarveError *error) {
    g_autoptr(VvFileLayout) reading = g_new0(VvFileLayout, 1);
    reading->options = g_strdupv((char **)options);
    reading->names = list_if_any(options, VV_OPT_NAMES);
    reading->widths = g_array_new(FALSE, FALSE, sizeof(size_t));
    reading->nulls = vv_option_list(options, VV_OPT_NULLS);
    reading->trims = vv_option_flag(options, VV_OPT_TRIM);
    reading->cuts_finer_times = vv_option_choice(options, VV_OPT_FINER_TIMES, 0) == CUT;
    reading->has_envelope = vv_option_choice(options, VV_OPT_ENVELOPE, 0) != 0;
    reading->rows = g_strdup(text_if_any(options, VV_OPT_ROWS));
    if (!vv_file_layout_character(options, VV_OPT_ESCAPE, &reading->escape, error) ||
        !parse_header(options, &reading->header_rows, error) || !check_names(options, error) ||
        !parse_widths(options, reading->widths, error) || !check_rows(options, error) ||
        !parse_trailer(options, &reading->trailer, error) || !check_together(reading, error)) {
        return NULL;
    }
    const int64_t footer_lines = vv_option_integer(options, VV_OPT_SKIP_FOOTER, 0);
    reading->footer_lines = MAX(footer_lines, reading->trailer != NULL);
    return g_steal_pointer(&reading);
}

void vv_file_layout_free(VvFileLayout *reading) {
    g_strfreev(reading->options);
    g_ptr_array_unref(reading->names);
    g_array_unref(reading->widths);
    g_clear_pointer(&reading->trailer, g_regex_unref);
    g_ptr_array_unref(reading->nulls);
    g_free(reading->rows);
    g_free(reading);
}

const GPtrArray *vv_file_layout_nulls(const VvFileLayout *reading, const VvColumn *column) {
    return column != NULL && column->nulls != NULL ? column->nulls : reading->nulls;
}
