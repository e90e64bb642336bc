/* The sorts of value that settings take: how each is read from a node and written to one. */
#include "model/setting.h"

#include <string.h>

#include "base/text.h"

bool vv_setting_fail(const VvSetting *setting, const VvNode *node, VarveError *error) {
    g_autofree char *found = vv_node_describe(node);
    g_autofree char *shown = vv_excerpt(found, -1);
    return vv_node_fail(node, error, "%s cannot be %s", setting->name, shown);
}

VvOk vv_setting_check_scalar(const VvSetting *setting, const VvNode *node, VarveError *error) {
    if (node->text == NULL) {
        vv_setting_fail(setting, node, error);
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
    if (!vv_setting_check_scalar(setting, node, error)) {
        return false;
    }
    g_free(MEMBER(char *));
    MEMBER(char *) = g_strdup(node->text);
    return true;
}

static VvNode *write_text(const VvSetting *setting, const void *owner) {
    return vv_node_text(MEMBER(char *));
}

VvOk vv_setting_read_strings(const VvSetting *setting, const VvNode *node, GPtrArray *strings,
                             VarveError *error) {
    bool is_list = node->kind == VV_NODE_LIST;
    g_ptr_array_set_size(strings, 0);
    for (guint i = 0; i < (is_list ? node->items->len : 1); i++) {
        const VvNode *item = is_list ? node->items->pdata[i] : node;
        if (!vv_setting_check_scalar(setting, item, error)) {
            return false;
        }
        g_ptr_array_add(strings, g_strdup(item->text));
    }
    return true;
}

static VvOk read_names(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    return vv_setting_read_strings(setting, node, MEMBER(GPtrArray *), error);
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
    for (int i = 0; node->text != NULL && setting->choices[i] != NULL; i++) {
        if (g_ascii_strcasecmp(node->text, setting->choices[i]) == 0) {
            return i;
        }
    }
    vv_setting_fail(setting, node, error);
    g_autofree char *all = g_strjoinv(", ", (char **)setting->choices);
    const char *nearest = node->text != NULL ? vv_nearest(node->text, setting->choices) : NULL;
    if (nearest != NULL) {
        vv_hint(error, "did you mean %s? The choices are %s", nearest, all);
    } else {
        vv_hint(error, "the choices are %s", all);
    }
    return -1;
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
    return vv_node_text(setting->choices[MEMBER(unsigned) - setting->first_choice]);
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
    return vv_node_literal(setting->choices[MEMBER(bool) ? 1 : 0]);
}

static VvOk read_count(const VvSetting *setting, const VvNode *node, gint64 most, gint64 *count,
                       VarveError *error) {
    return (node->text != NULL && g_ascii_string_to_signed(node->text, 10, 0, most, count, NULL)) ||
           vv_setting_fail(setting, node, error);
}

VvNode *vv_setting_count(gint64 count) {
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, count);
    return vv_node_literal(text);
}

static VvOk read_int(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error) {
    gint64 count = 0;
    bool ok = read_count(setting, node, G_MAXINT, &count, error);
    MEMBER(int) = (int)count;
    return ok;
}

static VvNode *write_int(const VvSetting *setting, const void *owner) {
    return vv_setting_count(MEMBER(int));
}

static VvOk read_int64(const VvSetting *setting, const VvNode *node, void *owner,
                       VarveError *error) {
    gint64 count = 0;
    bool ok = read_count(setting, node, G_MAXINT64, &count, error);
    MEMBER(int64_t) = count;
    return ok;
}

static VvNode *write_int64(const VvSetting *setting, const void *owner) {
    return vv_setting_count(MEMBER(int64_t));
}

static VvOk read_type(const VvSetting *setting, const VvNode *node, void *owner,
                      VarveError *error) {
    static const char *const types[] = {"text", "integer",   "decimal(p,s)", "double", "boolean",
                                        "date", "timestamp", "binary",       "json",   NULL};
    VvColumn *column = owner;
    if (node->text != NULL && vv_type_parse(node->text, &column->type)) {
        column->type_is_declared = true;
        return true;
    }
    vv_setting_fail(setting, node, error);
    if (node->text != NULL && g_ascii_strncasecmp(node->text, "decimal", strlen("decimal")) == 0) {
        return vv_hint(error, "write it in quotes, like \"decimal(12,2)\", with 1 to 38 digits in "
                              "all and no more than that after the point");
    }
    const char *nearest = node->text != NULL ? vv_nearest(node->text, types) : NULL;
    g_autofree char *all = g_strjoinv(", ", (char **)types);
    return nearest != NULL ? vv_hint(error, "did you mean %s? The types are %s", nearest, all)
                           : vv_hint(error, "the types are %s", all);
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
    bool is_list = node->kind == VV_NODE_LIST;
    for (guint i = 0; i < (is_list ? node->items->len : 1); i++) {
        int choice = find_choice(setting, is_list ? node->items->pdata[i] : node, error);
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

const VvValueKind vv_text_kind = {.read = read_text, .write = write_text};
const VvValueKind vv_name_kind = {
    .read = read_text, .write = write_text, .compares_as_names = true};
const VvValueKind vv_names_kind = {
    .read = read_names, .write = write_names, .compares_as_names = true};
const VvValueKind vv_key_kind = {.read = read_key, .write = write_names, .compares_as_names = true};
const VvValueKind vv_choice_kind = {.read = read_choice, .write = write_choice};
const VvValueKind vv_switch_kind = {.read = read_switch, .write = write_switch};
const VvValueKind vv_int_kind = {.read = read_int, .write = write_int};
const VvValueKind vv_int64_kind = {.read = read_int64, .write = write_int64};
const VvValueKind vv_type_kind = {.read = read_type, .write = write_type};
const VvValueKind vv_track_kind = {.read = read_track, .write = write_track};
