/* The settings that say what a file's cells mean: `read`, `nulls` and `unchanged`. The first's
 * entries are kept as the options that say the same, which the reader takes. Their names are part
 * of the stored format. */
#include "base/text.h"
#include "model/settings/kinds.h"

static bool refuse(const VvSetting *setting, const VvNode *node, VarveError *error) {
    g_autofree char *found = vv_node_describe(node);
    g_autofree char *shown = vv_excerpt(found, -1);
    return vv_node_fail(node, error, "%s cannot be %s", setting->name, shown);
}

/* YAML's own words for null stand for themselves here, as in `nulls: [NULL]`. */
static VvOk check_scalar(const VvSetting *setting, const VvNode *node, bool may_be_empty,
                         VarveError *error) {
    if (node->text == NULL) {
        refuse(setting, node, error);
        return vv_hint(error, "give plain text, in single quotes if it holds brackets");
    }
    if (node->text[0] == '\0' && (node->kind == VV_NODE_NULL || !may_be_empty)) {
        vv_node_fail(node, error, "%s needs a value", setting->name);
        return vv_hint(error, "give one, in single quotes if it is a sign such as ',' or '#'");
    }
    return true;
}

static GPtrArray *read_texts(const VvSetting *setting, const VvNode *node, VarveError *error) {
    g_autoptr(GPtrArray) texts = vv_strings_new();
    for (guint i = 0; i < vv_node_length(node); i++) {
        const VvNode *item = vv_node_item(node, i);
        if (!check_scalar(setting, item, true, error)) {
            return NULL;
        }
        g_ptr_array_add(texts, g_strdup(item->text));
    }
    return g_steal_pointer(&texts);
}

static VvNode *write_texts(const GPtrArray *texts, bool are_numbers) {
    VvNode *list = vv_node_new(VV_NODE_LIST);
    list->is_bare = true;
    for (guint i = 0; i < texts->len; i++) {
        g_ptr_array_add(list->items,
                        (are_numbers ? vv_node_literal : vv_node_text)(texts->pdata[i]));
    }
    return list;
}

static char *option_text(const VvSetting *setting, const VvNode *node, VarveError *error) {
    if (vv_option_type(setting->option) == VV_LIST_OPTION) {
        g_autoptr(GPtrArray) texts = read_texts(setting, node, error);
        return texts != NULL ? vv_list_text(texts) : NULL;
    }
    return check_scalar(setting, node, false, error) ? g_strdup(node->text) : NULL;
}

static bool refuse_type(const VvSetting *setting, const VvNode *node, VarveError *error) {
    refuse(setting, node, error);
    if (vv_option_type(setting->option) == VV_CHOICE_OPTION) {
        return vv_hint_choices(error, node->text, "choices", vv_setting_choices(setting));
    }
    return vv_hint(error, vv_option_type(setting->option) == VV_FLAG_OPTION
                              ? "give true or false"
                              : "give a number of rows, 0 or more");
}

static VvOk read_option(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    GStrv *read = owner;
    g_autofree char *text = option_text(setting, node, error);
    if (text == NULL) {
        return false;
    }
    vv_options_set(read, setting->option, text);
    if (!vv_option_parse((VvOptions)*read, setting->option, &(int64_t){0}, error)) {
        return refuse_type(setting, node, error);
    }
    return vv_file_layout_check((VvOptions)*read, setting->option, error) ||
           vv_node_locate(node, error);
}

static VvNode *write_option(const VvSetting *setting, const void *owner) {
    VvOptions read = *(const VvOptions *)owner;
    const char *text = vv_option_text(read, setting->option);
    if (text == NULL || text[0] == '\0') {
        return NULL;
    }
    switch (vv_option_type(setting->option)) {
    case VV_LIST_OPTION: {
        g_autoptr(GPtrArray) texts = vv_option_list(read, setting->option);
        return write_texts(texts, setting->option == VV_OPT_WIDTHS);
    }
    case VV_FLAG_OPTION:
        return vv_node_literal(vv_option_flag(read, setting->option) ? "true" : "false");
    case VV_COUNT_OPTION:
        return vv_node_count(vv_option_integer(read, setting->option, 0));
    default:
        return vv_node_text(text);
    }
}

static const VvValueKind option_kind = {.read = read_option, .write = write_option};

/* clang-format off */
#define READ(name, symbol) {name, .kind = &option_kind, .option = VV_OPT_##symbol}
const VvSetting vv_read_settings[] = {
    READ("member", MEMBER), READ("encoding", ENCODING), READ("sheet", SHEET), READ("rows", ROWS),
    READ("separator", SEPARATOR), READ("quote", QUOTE), READ("escape", ESCAPE),
    READ("widths", WIDTHS), READ("skip_rows", SKIP_ROWS), READ("header", HEADER),
    READ("names", NAMES), READ("skip_footer", SKIP_FOOTER), READ("trailer", TRAILER),
    READ("trim", TRIM), READ("nulls", NULLS), READ("finer_times", FINER_TIMES),
    READ("envelope", ENVELOPE),
    {0},
};
/* clang-format on */

static VvOk read_block(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    GStrv *read = &((VvSettings *)owner)->read;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    vv_settings_list(vv_read_settings, known);
    if (!vv_node_check_map(node, setting->name, (const char *const *)known->pdata, error) ||
        !vv_settings_read(vv_read_settings, node, (void *)read, error)) {
        return false;
    }
    g_autoptr(VvFileLayout) reading = vv_file_layout_new((VvOptions)*read, error);
    return reading != NULL || vv_node_locate(node, error);
}

static VvNode *write_block(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    g_autoptr(VvNode) map = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_read_settings, (const void *)&((const VvSettings *)owner)->read, map);
    return map->items->len > 0 ? g_steal_pointer(&map) : NULL;
}

static VvOk read_nulls(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    VvColumn *column = owner;
    g_clear_pointer(&column->nulls, g_ptr_array_unref);
    column->nulls = read_texts(setting, node, error);
    return column->nulls != NULL;
}

static VvNode *write_nulls(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvColumn *column = owner;
    return column->nulls != NULL ? write_texts(column->nulls, false) : NULL;
}

/* Unlike in `nulls`, YAML's null stands for NULL here. */
static VvOk read_unchanged(const VvSetting *setting, const VvNode *node, void *owner,
                           VarveError *error) {
    VvSettings *settings = owner;
    g_ptr_array_set_size(settings->unchanged, 0);
    settings->null_is_unchanged = false;
    for (guint i = 0; i < vv_node_length(node); i++) {
        const VvNode *item = vv_node_item(node, i);
        if (!check_scalar(setting, item, true, error)) {
            return false;
        }
        if (item->kind == VV_NODE_NULL) {
            settings->null_is_unchanged = true;
        } else {
            g_ptr_array_add(settings->unchanged, g_strdup(item->text));
        }
    }
    return true;
}

static VvNode *null_node(void) {
    VvNode *node = vv_node_literal("null");
    node->kind = VV_NODE_NULL;
    return node;
}

static VvNode *write_unchanged(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvSettings *settings = owner;
    g_autoptr(VvNode) list = write_texts(settings->unchanged, false);
    if (settings->null_is_unchanged) {
        g_ptr_array_add(list->items, null_node());
    }
    return list->items->len > 0 ? g_steal_pointer(&list) : NULL;
}

static VvNode *unchanged_from_flag(const char *value, G_GNUC_UNUSED VarveError *error) {
    g_autoptr(GPtrArray) texts = vv_option_list(
        g_str_equal(value, "none") ? NULL : VV_WORDS(vv_option_name(VV_OPT_UNCHANGED), value),
        VV_OPT_UNCHANGED);
    VvNode *list = vv_node_new(VV_NODE_LIST);
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        g_ptr_array_add(list->items, g_str_equal(text, "null") ? null_node() : vv_node_text(text));
    }
    return list;
}

const VvValueKind vv_unchanged_kind = {
    .read = read_unchanged, .write = write_unchanged, .from_flag = unchanged_from_flag};
const VvValueKind vv_read_kind = {.read = read_block, .write = write_block};
const VvValueKind vv_nulls_kind = {.read = read_nulls, .write = write_nulls};
