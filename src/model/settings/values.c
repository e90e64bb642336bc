/* The sorts of value that settings take: how each is read from a node and written to one. */
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "base/time/time.h"
#include "model/settings/kinds.h"

/* For the functions of a kind, in which `setting` and `owner` are parameters. */
#define MEMBER(type) G_STRUCT_MEMBER(type, owner, setting->offset)

static bool refuse(const VvSetting *setting, const VvNode *node, VarveError *error) {
    g_autofree char *found = vv_node_describe(node);
    g_autofree char *shown = vv_excerpt(found, -1);
    return vv_node_fail(node, error, "%s cannot be %s", setting->name, shown);
}

static VvOk check_scalar(const VvSetting *setting, const VvNode *node, VarveError *error) {
    if (node->text == NULL) {
        refuse(setting, node, error);
        return vv_hint(error, "give one value, in quotes if it holds brackets");
    }
    if (node->kind == VV_NODE_NULL || node->text[0] == '\0') {
        vv_node_fail(node, error, "%s needs a value", setting->name);
        return vv_hint(error, "give one or leave the setting out; the word null needs quotes");
    }
    return true;
}

static VvOk read_text(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    if (!check_scalar(setting, node, error)) {
        return false;
    }
    g_free(MEMBER(char *));
    MEMBER(char *) = g_strdup(node->text);
    return true;
}

static VvOk read_query(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    if (!read_text(setting, node, owner, error)) {
        return false;
    }
    vv_statement_trim(MEMBER(char *));
    return true;
}

static VvNode *write_text(const VvSetting *setting, const void *owner) {
    return vv_node_text(MEMBER(char *));
}

static VvOk read_strings(const VvSetting *setting, const VvNode *node, GPtrArray *strings,
                         VarveError *error) {
    g_ptr_array_set_size(strings, 0);
    for (guint i = 0; i < vv_node_length(node); i++) {
        const VvNode *item = vv_node_item(node, i);
        if (!check_scalar(setting, item, error)) {
            return false;
        }
        g_ptr_array_add(strings, g_strdup(item->text));
    }
    return true;
}

static VvOk read_names(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    return read_strings(setting, node, MEMBER(GPtrArray *), error);
}

static VvNode *write_names(const VvSetting *setting, const void *owner) {
    return vv_node_strings(MEMBER(GPtrArray *));
}

static VvOk read_key(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error) {
    VvTable *table = owner;
    table->key_kind = VV_KEY_GIVEN;
    if (node->kind == VV_NODE_LIST && node->items->len == 0) {
        vv_node_fail(node, error, "key needs at least one column");
        return vv_hint(error, "leave the setting out if the table has no key");
    }
    return read_names(setting, node, owner, error);
}

/* The position among the setting's choices, or -1. */
static int find_choice(const VvSetting *setting, const VvNode *node, VarveError *error) {
    const int choice = vv_choice_find(vv_setting_choices(setting), node->text);
    if (choice < 0) {
        refuse(setting, node, error);
        vv_hint_choices(error, node->text, "choices", vv_setting_choices(setting));
    }
    return choice;
}

static VvOk read_choice(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    int choice = find_choice(setting, node, error);
    if (choice >= 0) {
        MEMBER(unsigned) = setting->first_choice + (unsigned)choice;
    }
    return choice >= 0;
}

static VvNode *write_choice(const VvSetting *setting, const void *owner) {
    if (MEMBER(unsigned) < setting->first_choice) {
        return NULL;
    }
    return vv_node_text(vv_setting_choices(setting)[MEMBER(unsigned) - setting->first_choice]);
}

static VvOk read_switch(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    int choice = find_choice(setting, node, error);
    if (choice >= 0) {
        MEMBER(bool) = choice == 1;
    }
    return choice >= 0;
}

static VvNode *write_switch(const VvSetting *setting, const void *owner) {
    return vv_node_literal(vv_setting_choices(setting)[MEMBER(bool) ? 1 : 0]);
}

static VvOk read_count(const VvSetting *setting, const VvNode *node, gint64 most, gint64 *count,
                       VarveError *error) {
    return (node->text != NULL && g_ascii_string_to_signed(node->text, 10, 0, most, count, NULL)) ||
           refuse(setting, node, error);
}

static VvOk read_int(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error) {
    gint64 count = 0;
    bool ok = read_count(setting, node, G_MAXINT, &count, error);
    MEMBER(int) = (int)count;
    return ok;
}

static VvNode *write_int(const VvSetting *setting, const void *owner) {
    return vv_node_count(MEMBER(int));
}

static VvOk read_int64(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    gint64 count = 0;
    bool ok = read_count(setting, node, G_MAXINT64, &count, error);
    MEMBER(int64_t) = count;
    return ok;
}

static VvNode *write_int64(const VvSetting *setting, const void *owner) {
    return vv_node_count(MEMBER(int64_t));
}

static VvOk read_time(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    return (node->text != NULL &&
            vv_time_parse(node->text, strlen(node->text), NULL, &MEMBER(VvTime))) ||
           refuse(setting, node, error);
}

static VvNode *write_time(const VvSetting *setting, const void *owner) {
    return MEMBER(VvTime) != 0 ? vv_node_text(vv_time_text(MEMBER(VvTime)).text) : NULL;
}

static VvOk read_type(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    static const char *const types[] = {"text", "integer",   "decimal(p,s)", "double", "boolean",
                                        "date", "timestamp", "binary",       "json",   "uuid",
                                        NULL};
    VvColumn *column = owner;
    if (node->text != NULL && vv_type_parse(node->text, &column->type)) {
        column->type_is_declared = true;
        return true;
    }
    refuse(setting, node, error);
    if (node->text != NULL && g_ascii_strncasecmp(node->text, "decimal", strlen("decimal")) == 0) {
        return vv_hint(error, "write it in quotes, like \"decimal(12,2)\", with 1 to 38 digits in "
                              "all and no more than that after the point");
    }
    return vv_hint_choices(error, node->text, "types", types);
}

static VvNode *write_type(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvColumn *column = owner;
    VvTypeText type = vv_type_text(column->type);
    return column->type_is_declared || column->type.kind != VARVE_TEXT ? vv_node_text(type.text)
                                                                       : NULL;
}

static VvOk read_track(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    VvTable *table = owner;
    for (guint i = 0; i < vv_node_length(node); i++) {
        int choice = find_choice(setting, vv_node_item(node, i), error);
        if (choice < 0) {
            return false;
        }
        *(choice == 0 ? &table->tracks_source : &table->tracks_contract) = true;
    }
    return true;
}

static VvNode *write_track(const VvSetting *setting, const void *owner) {
    const VvTable *table = owner;
    g_autoptr(GPtrArray) tracked = g_ptr_array_new();
    if (table->tracks_source) {
        g_ptr_array_add(tracked, (void *)setting->choices[0]);
    }
    if (table->tracks_contract) {
        g_ptr_array_add(tracked, (void *)setting->choices[1]);
    }
    return vv_node_strings(tracked);
}

static VvOk read_zone(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    if (!check_scalar(setting, node, error)) {
        return false;
    }
    if (g_ascii_strcasecmp(node->text, setting->standard) == 0) {
        g_clear_pointer(&MEMBER(char *), g_free);
        return true;
    }
    g_autoptr(GTimeZone) zone = vv_zone_new(node->text);
    if (zone == NULL) {
        refuse(setting, node, error);
        return vv_hint(error, "give an IANA time zone such as Europe/Oslo, an offset such as "
                              "+02:00, or UTC");
    }
    return read_text(setting, node, owner, error);
}

static bool parse_limit(const char *text, int most_percent, VvLimit *limit) {
    const gint64 most_exact = G_GINT64_CONSTANT(1) << 53;
    gint64 count = 0;
    if (g_ascii_string_to_signed(text, 10, 0, most_exact, &count, NULL)) {
        *limit = (VvLimit){VV_LIMIT_COUNT, (double)count};
        return true;
    }
    if (!g_regex_match_simple("^[0-9]+(\\.[0-9]{1,9})? ?%$", text, G_REGEX_RAW, 0) ||
        g_ascii_strtod(text, NULL) > most_percent) {
        return false;
    }
    *limit = (VvLimit){VV_LIMIT_PERCENT, g_ascii_strtod(text, NULL)};
    return true;
}

static VvOk read_limit(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    /* A delivery can add more keys than there are, but not change or remove more. */
    const int most_percent = setting->option == VV_OPT_MAX_ADDS ? 1000000 : 100;
    if (node->text != NULL && parse_limit(node->text, most_percent, &MEMBER(VvLimit))) {
        return true;
    }
    refuse(setting, node, error);
    return vv_hint(error, "give a share from 0%% to %d%%, or a whole number of keys", most_percent);
}

static VvNode *write_limit(const VvSetting *setting, const void *owner) {
    VvLimit limit = MEMBER(VvLimit);
    if (limit.kind != VV_LIMIT_PERCENT) {
        return limit.kind == VV_LIMIT_COUNT ? vv_node_count((gint64)limit.amount) : NULL;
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

static VvOk read_span(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    if (node->text != NULL && vv_span_parse(node->text, &MEMBER(VvSpan)) &&
        MEMBER(VvSpan).unit != VV_WEEKDAY) {
        return true;
    }
    refuse(setting, node, error);
    return vv_hint(error,
                   "give a whole number with its unit, such as 30 minutes, 2 hours or 7 years");
}

static VvOk read_period(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    if (node->text != NULL && vv_span_parse(node->text, &MEMBER(VvSpan)) &&
        MEMBER(VvSpan).count > 0) {
        return true;
    }
    refuse(setting, node, error);
    return vv_hint(error, "give a span such as 6 hours, 1 day or 1 month, or weekday");
}

static VvNode *write_span(const VvSetting *setting, const void *owner) {
    g_autofree char *text = vv_span_text(MEMBER(VvSpan));
    return vv_node_text(text);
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
    if (!check_scalar(setting, column, error) ||
        !read_strings(setting, values, settings->marker_values, error)) {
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

const VvValueKind vv_text_kind = {.read = read_text, .write = write_text};
const VvValueKind vv_query_kind = {
    .read = read_query, .write = write_text, .compares_as_sql = true};
const VvValueKind vv_name_kind = {
    .read = read_text, .write = write_text, .compares_as_names = true};
const VvValueKind vv_names_kind = {
    .read = read_names, .write = write_names, .compares_as_names = true};
const VvValueKind vv_key_kind = {.read = read_key, .write = write_names, .compares_as_names = true};
const VvValueKind vv_choice_kind = {.read = read_choice, .write = write_choice};
const VvValueKind vv_switch_kind = {.read = read_switch, .write = write_switch};
const VvValueKind vv_int_kind = {.read = read_int, .write = write_int};
const VvValueKind vv_int64_kind = {.read = read_int64, .write = write_int64};
const VvValueKind vv_time_kind = {.read = read_time, .write = write_time};
const VvValueKind vv_type_kind = {.read = read_type, .write = write_type, .unset = "text"};
const VvValueKind vv_track_kind = {.read = read_track, .write = write_track};
const VvValueKind vv_zone_kind = {.read = read_zone, .write = write_text};
const VvValueKind vv_limit_kind = {.read = read_limit, .write = write_limit};
const VvValueKind vv_span_kind = {.read = read_span, .write = write_span};
const VvValueKind vv_period_kind = {.read = read_period, .write = write_span};
const VvValueKind vv_marker_kind = {
    .read = read_marker, .write = write_marker, .from_flag = marker_from_flag};
