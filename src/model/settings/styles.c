/* The setting `styles`: a style, a mapping from styles to their options and renamed columns, or a
 * list of either. */
#include "base/text.h"
#include "model/settings/kinds.h"

#define OPTION(member) .offset = offsetof(VvTable, style_options.member)
#define SWITCH(member)                                                                             \
    .kind = &vv_switch_kind, OPTION(member), .choices = VV_WORDS("false", "true"),                 \
    .standard = "false"

/* An earlier one could be a real end, and an import of the view would take it for one. */
static VvOk read_open_end(const VvSetting *setting, const VvNode *node, void *owner,
                          VarveError *error) {
    VvTime first = 0;
    vv_time_from_date(VV_FIRST_UNREAL_YEAR, 1, 1, &first);
    if (vv_time_kind.read(setting, node, owner, error) &&
        (((VvTable *)owner)->style_options.open_end >= first ||
         vv_node_fail(node, error, "%s cannot be before %d", setting->name,
                      VV_FIRST_UNREAL_YEAR))) {
        return true;
    }
    return vv_hint(error, "give the time itself, without SQL around it, as in 9999-12-31");
}

static VvNode *write_open_end(const VvSetting *setting, const void *owner) {
    return vv_time_kind.write(setting, owner);
}

static const VvValueKind open_end_kind = {.read = read_open_end, .write = write_open_end};

/* Names and spellings here are part of the stored format. */
/* clang-format off */
static const VvSetting *const OPTIONS[VV_STYLE_COUNT] = {
    [VV_YRES] = (const VvSetting[]){
        {"surrogate_keys", SWITCH(lists_keys)},
        {"restart_row_ids", SWITCH(restarts_row_ids)},
        {0}},
    [VV_WHERESCAPE] = (const VvSetting[]){{0}},
    [VV_VAULT] = (const VvSetting[]){{"persist", SWITCH(persists_vault)}, {0}},
    [VV_BRAGI] = (const VvSetting[]){{"helpers", SWITCH(has_helpers)}, {0}},
    [VV_DBT] = (const VvSetting[]){
        {"hard_deletes", .kind = &vv_switch_kind, OPTION(shows_removals),
         .choices = VV_WORDS("invalidate", "new_record"), .standard = "invalidate"},
        {"dbt_valid_to_current", .kind = &open_end_kind, OPTION(open_end)},
        {"updated_at", .kind = &vv_name_kind, OPTION(updated_at)},
        {0}},
    [VV_DIMENSION] = (const VvSetting[]){{0}},
};
/* clang-format on */

static VvOk add_style(const VvNode *name, VvTable *table, VvStyle *style, VarveError *error) {
    if (name->kind != VV_NODE_TEXT) {
        vv_node_fail(name, error, "styles needs the name of a style");
        return vv_hint(error, "write it like [dbt, yres], or {dbt: {dbt_valid_to: valid_until}}");
    }
    if (!vv_style_parse(name->text, style, error)) {
        return vv_node_locate(name, error);
    }
    table->styles |= 1U << *style;
    return true;
}

static VvOk find_column(const VvNode *name, const VvTable *table, VvStyle style,
                        VvStyleColumn *found, VarveError *error) {
    g_autoptr(GPtrArray) known = vv_strings_new();
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        if (vv_style_of_column(column) != style) {
            continue;
        }
        g_ptr_array_add(known, vv_style_column_default(table, column));
        if (vv_name_equal(known->pdata[known->len - 1], name->text)) {
            *found = column;
            return true;
        }
    }
    g_autofree char *shown = vv_excerpt(name->text, -1);
    g_autofree char *all = vv_join(known, ", ");
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    vv_settings_list(OPTIONS[style], options);
    g_autofree char *listed = options->len > 0 ? vv_join(options, ", ") : g_strdup("none");
    vv_node_fail(name, error, "the style %s has no column or option %s", vv_style_names[style],
                 shown);
    return vv_hint(error, "its columns are %s; options: %s", all, listed);
}

static VvOk read_renames(const VvNode *node, VvTable *table, VvStyle style, VarveError *error) {
    if (!vv_node_check_map(node, vv_style_names[style], NULL, error)) {
        return false;
    }
    g_ptr_array_set_size(table->style_renames, VV_STYLE_COLUMN_COUNT);
    for (guint i = 0; i < node->keys->len; i++) {
        const VvNode *name = node->items->pdata[i];
        const VvNode *key = node->keys->pdata[i];
        VvStyleColumn column = 0;
        if (vv_setting_find(OPTIONS[style], key->text) != NULL) {
            continue;
        }
        if (!find_column(key, table, style, &column, error)) {
            return false;
        }
        if (name->kind != VV_NODE_TEXT || vv_name_equal(name->text, "")) {
            vv_node_fail(name, error, "a renamed style column needs its new name");
            return vv_hint(error, "write it like {dbt: {dbt_valid_to: valid_until}}");
        }
        g_free(table->style_renames->pdata[column]);
        table->style_renames->pdata[column] = g_strdup(name->text);
    }
    return true;
}

static VvOk read_item(const VvNode *node, VvTable *table, VarveError *error) {
    VvStyle style = 0;
    if (node->kind != VV_NODE_MAP) {
        return add_style(node, table, &style, error);
    }
    for (guint i = 0; i < node->keys->len; i++) {
        if (!add_style(node->keys->pdata[i], table, &style, error) ||
            !read_renames(node->items->pdata[i], table, style, error) ||
            !vv_settings_read(OPTIONS[style], node->items->pdata[i], table, error)) {
            return false;
        }
    }
    return true;
}

static VvOk read_styles(G_GNUC_UNUSED const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    for (guint i = 0; i < vv_node_length(node); i++) {
        if (!read_item(vv_node_item(node, i), owner, error)) {
            return false;
        }
    }
    return true;
}

static VvNode *write_renames(const VvTable *table, VvStyle style) {
    VvNode *renames = vv_node_new(VV_NODE_MAP);
    renames->is_bare = true;
    for (VvStyleColumn column = 0; column < table->style_renames->len; column++) {
        if (vv_style_of_column(column) == style) {
            g_autofree char *standard = vv_style_column_default(table, column);
            vv_node_put(renames, standard, vv_node_text(table->style_renames->pdata[column]));
        }
    }
    return renames;
}

/* As a list, unless a style has an option or a renamed column. */
static VvNode *write_styles(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(VvNode) map = vv_node_new(VV_NODE_MAP);
    bool has_entries = false;
    for (VvStyle style = 0; style < VV_STYLE_COUNT; style++) {
        if (vv_table_has_style(owner, style)) {
            VvNode *entries = write_renames(owner, style);
            vv_settings_write(OPTIONS[style], owner, entries);
            has_entries |= entries->items->len > 0;
            vv_node_put(map, vv_style_names[style], entries);
            g_ptr_array_add(names, (void *)vv_style_names[style]);
        }
    }
    return has_entries ? vv_node_ref(map) : vv_node_strings(names);
}

static bool keeps_options(const void *before, const void *after, VvStyle style) {
    bool keeps = true;
    for (const VvSetting *option = OPTIONS[style]; keeps && option->name != NULL; option++) {
        g_autofree char *old = vv_setting_text(option, before);
        g_autofree char *new = vv_setting_text(option, after);
        keeps = g_strcmp0(old, new) == 0;
    }
    return keeps;
}

/* Whether every style of `before` is still there, with the same options and column names. */
static bool only_adds_styles(const void *before, const void *after) {
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        const VvStyle style = vv_style_of_column(column);
        g_autofree char *old_name = vv_style_column_name(before, column);
        g_autofree char *new_name = vv_style_column_name(after, column);
        if (vv_table_has_style(before, style) &&
            (!vv_table_has_style(after, style) || !g_str_equal(old_name, new_name) ||
             !keeps_options(before, after, style))) {
            return false;
        }
    }
    return true;
}

const VvValueKind vv_styles_kind = {
    .read = read_styles, .write = write_styles, .only_adds = only_adds_styles};
