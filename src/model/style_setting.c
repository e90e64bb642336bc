/* The table setting `styles`: a style, a mapping from styles to their renamed columns, or a list
 * of either. */
#include "base/text.h"
#include "model/setting.h"
#include "model/style.h"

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
    vv_node_fail(name, error, "the style %s has no column %s", vv_style_names[style], shown);
    return vv_hint(error, "its columns are %s", all);
}

static VvOk read_renames(const VvNode *node, VvTable *table, VvStyle style, VarveError *error) {
    if (!vv_node_check_map(node, vv_style_names[style], NULL, error)) {
        return false;
    }
    g_ptr_array_set_size(table->style_renames, VV_STYLE_COLUMN_COUNT);
    for (guint i = 0; i < node->keys->len; i++) {
        const VvNode *name = node->items->pdata[i];
        VvStyleColumn column = 0;
        if (!find_column(node->keys->pdata[i], table, style, &column, error)) {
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
            !read_renames(node->items->pdata[i], table, style, error)) {
            return false;
        }
    }
    return true;
}

static VvOk read_styles(G_GNUC_UNUSED const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    const bool is_list = node->kind == VV_NODE_LIST;
    for (guint i = 0; i < (is_list ? node->items->len : 1); i++) {
        if (!read_item(is_list ? node->items->pdata[i] : node, owner, error)) {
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

/* As a list, unless a column is renamed. */
static VvNode *write_styles(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(VvNode) map = vv_node_new(VV_NODE_MAP);
    bool has_renames = false;
    for (VvStyle style = 0; style < VV_STYLE_COUNT; style++) {
        if (vv_table_has_style(owner, style)) {
            VvNode *renames = write_renames(owner, style);
            has_renames |= renames->items->len > 0;
            vv_node_put(map, vv_style_names[style], renames);
            g_ptr_array_add(names, (void *)vv_style_names[style]);
        }
    }
    return has_renames ? vv_node_ref(map) : vv_node_strings(names);
}

/* Whether every style of `before` is still there, under the same column names. */
static bool only_adds_styles(const void *before, const void *after) {
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        const VvStyle style = vv_style_of_column(column);
        g_autofree char *old_name = vv_style_column_name(before, column);
        g_autofree char *new_name = vv_style_column_name(after, column);
        if (vv_table_has_style(before, style) &&
            (!vv_table_has_style(after, style) || !g_str_equal(old_name, new_name))) {
            return false;
        }
    }
    return true;
}

const VvValueKind vv_styles_kind = {
    .read = read_styles, .write = write_styles, .only_adds = only_adds_styles};
