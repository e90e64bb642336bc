/* The delivery settings whose values have a syntax of their own. */
#include "model/setting.h"

#include <string.h>

#include "base/text.h"
#include "base/time/time.h"

static VvOk read_zone(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    if (!vv_setting_check_scalar(setting, node, error)) {
        return false;
    }
    if (g_ascii_strcasecmp(node->text, setting->standard) == 0) {
        g_clear_pointer(&MEMBER(char *), g_free);
        return true;
    }
    g_autoptr(GTimeZone) zone = vv_zone_new(node->text);
    if (zone == NULL) {
        vv_setting_fail(setting, node, error);
        return vv_hint(error, "give an IANA time zone such as Europe/Oslo, an offset such as "
                              "+02:00, or UTC");
    }
    return vv_text_kind.read(setting, node, owner, error);
}

static VvNode *write_zone(const VvSetting *setting, const void *owner) {
    return vv_node_text(MEMBER(char *));
}

static bool parse_limit(const char *text, VvDeleteLimit *limit) {
    const gint64 most_exact = G_GINT64_CONSTANT(1) << 53;
    gint64 count = 0;
    if (g_ascii_string_to_signed(text, 10, 0, most_exact, &count, NULL)) {
        *limit = (VvDeleteLimit){VV_LIMIT_COUNT, (double)count};
        return true;
    }
    if (!g_regex_match_simple("^[0-9]+(\\.[0-9]{1,9})? ?%$", text, G_REGEX_RAW, 0) ||
        g_ascii_strtod(text, NULL) > 100) {
        return false;
    }
    *limit = (VvDeleteLimit){VV_LIMIT_PERCENT, g_ascii_strtod(text, NULL)};
    return true;
}

static VvOk read_limit(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    if (node->text != NULL && parse_limit(node->text, &MEMBER(VvDeleteLimit))) {
        return true;
    }
    vv_setting_fail(setting, node, error);
    return vv_hint(error, "give a share from 0%% to 100%%, or a whole number of keys");
}

static VvNode *write_limit(const VvSetting *setting, const void *owner) {
    VvDeleteLimit limit = MEMBER(VvDeleteLimit);
    if (limit.kind != VV_LIMIT_PERCENT) {
        return limit.kind == VV_LIMIT_COUNT ? vv_setting_count((gint64)limit.amount) : NULL;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(text, sizeof text - 1, "%.9f", limit.amount));
    while (text[length - 1] == '0') {
        length--;
    }
    length -= text[length - 1] == '.';
    g_strlcpy(text + length, "%", sizeof text - length);
    return vv_node_literal(text);
}

static VvOk read_marker(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    static const char *const members[] = {"column", "values", NULL};
    if (node->kind == VV_NODE_MAP && !vv_node_check_map(node, setting->name, members, error)) {
        return false;
    }
    const VvNode *column = vv_node_get(node, "column");
    const VvNode *values = vv_node_get(node, "values");
    if (column == NULL || values == NULL ||
        (values->kind == VV_NODE_LIST && values->items->len == 0)) {
        vv_node_fail(node, error, "%s needs a column and at least one value", setting->name);
        return vv_hint(error, "write it like {column: op, values: [D]}");
    }
    VvSettings *settings = owner;
    if (!vv_setting_check_scalar(setting, column, error) ||
        !vv_setting_read_strings(setting, values, settings->marker_values, error)) {
        return false;
    }
    g_free(settings->marker_column);
    settings->marker_column = g_strdup(column->text);
    return true;
}

static VvNode *marker_node(const char *column, const GPtrArray *values) {
    VvNode *map = vv_node_new(VV_NODE_MAP);
    map->is_bare = true;
    vv_node_put(map, "column", vv_node_text(column));
    vv_node_put(map, "values", vv_node_strings(values));
    return map;
}

static VvNode *write_marker(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvSettings *settings = owner;
    return settings->marker_column != NULL
               ? marker_node(settings->marker_column, settings->marker_values)
               : NULL;
}

static VvNode *marker_from_flag(const char *value, VarveError *error) {
    const char *equals = strchr(value, '=');
    if (equals == NULL || equals == value || equals[1] == '\0') {
        g_autofree char *shown = vv_excerpt(value, -1);
        vv_fail(error, VARVE_USAGE, "--delete-marker cannot be %s", shown);
        vv_hint(error, "write COLUMN=VALUE[,VALUE...], like --delete-marker op=D");
        return NULL;
    }
    g_autofree char *column = g_strndup(value, (gsize)(equals - value));
    g_auto(GStrv) parts = g_strsplit(equals + 1, ",", -1);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (char **part = parts; *part != NULL; part++) {
        g_ptr_array_add(values, *part);
    }
    return marker_node(column, values);
}

const VvValueKind vv_zone_kind = {.read = read_zone, .write = write_zone};
const VvValueKind vv_limit_kind = {.read = read_limit, .write = write_limit};
const VvValueKind vv_marker_kind = {
    .read = read_marker, .write = write_marker, .from_flag = marker_from_flag};
