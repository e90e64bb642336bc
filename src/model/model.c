/* The set of tables, and the rules for their names. */
#include "model/model.h"

#include <string.h>

#include "base/text.h"
#include "model/contract.h"
#include "model/view.h"

static void free_table(void *table) {
    vv_table_free(table);
}

VvModel *vv_model_new(void) {
    VvModel *model = g_new0(VvModel, 1);
    model->tables = g_ptr_array_new_with_free_func(free_table);
    model->views = vv_view_list_new();
    model->contracts = vv_contract_list_new();
    return model;
}

void vv_model_free(VvModel *model) {
    if (model != NULL) {
        g_free(model->warehouse);
        g_ptr_array_unref(model->tables);
        g_ptr_array_unref(model->views);
        g_ptr_array_unref(model->contracts);
        g_free(model);
    }
}

VvTable *vv_model_table(const VvModel *model, const char *name) {
    for (guint i = 0; i < model->tables->len; i++) {
        VvTable *table = model->tables->pdata[i];
        if (vv_name_equal(table->name, name)) {
            return table;
        }
    }
    return NULL;
}

VvTable *vv_model_need_table(const VvModel *model, const char *name, VarveError *error) {
    VvTable *found = vv_model_table(model, name);
    if (found != NULL) {
        return found;
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "there is no table %s", shown);
    if (model->tables->len == 0) {
        vv_hint(error, "there are no tables yet; `varve load TABLE FILE` makes one");
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_ptr_array_add(names, table->name);
    }
    const char *nearest = vv_nearest(name, (const char *const *)names->pdata);
    g_autofree char *all = vv_join(names, ", ");
    if (nearest != NULL) {
        vv_hint(error, "did you mean %s?", nearest);
    } else {
        vv_hint(error, "the tables are %s", all);
    }
    return NULL;
}

void vv_model_put_table(VvModel *model, VvTable *table) {
    VvTable *old = vv_model_table(model, table->name);
    guint place = 0;
    if (old == NULL) {
        g_ptr_array_add(model->tables, table);
    } else if (old != table && g_ptr_array_find(model->tables, old, &place)) {
        model->tables->pdata[place] = table;
        vv_table_free(old);
    }
}

const char *const vv_view_suffixes[] = {
    "",           "_current", "_as_of",      "_changes", "_keys",  "_errors", "_latest",
    "_snapshots", "_yres",    "_wherescape", "_vault",   "_bragi", "_dbt",    NULL};

/* Both names are folded. A table's own name is not that of one of its further views. */
static bool is_view_of(const char *name, const char *table) {
    return g_str_has_prefix(name, table) &&
           g_strv_contains(vv_view_suffixes + 1, name + strlen(table));
}

const VvTable *vv_model_owner(const VvModel *model, const char *schema, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_autofree char *own = vv_name_fold(table->name);
        if ((g_str_equal(folded, own) || is_view_of(folded, own)) &&
            vv_name_equal(table->schema, schema)) {
            return table;
        }
    }
    return NULL;
}

VvOk vv_model_check_table_name(const VvModel *model, const VvTable *table, VarveError *error) {
    g_autofree char *name = vv_name_fold(table->name);
    g_autofree char *shown = vv_excerpt(table->name, -1);
    if (name[0] == '\0' || !g_utf8_validate(table->name, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "the table name %s is blank or not UTF-8", shown);
        return vv_hint(error, "give the table a name such as customer");
    }
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *other = model->tables->pdata[i];
        g_autofree char *other_name = vv_name_fold(other->name);
        bool is_their_view = is_view_of(name, other_name);
        if ((is_their_view || is_view_of(other_name, name)) &&
            vv_name_equal(table->schema, other->schema)) {
            g_autofree char *other_shown = vv_excerpt(other->name, -1);
            vv_fail(error, VARVE_USAGE, "the table %s would collide with a view of the table %s",
                    is_their_view ? shown : other_shown, is_their_view ? other_shown : shown);
            return vv_hint(error, "choose another name for %s, or give it another schema", shown);
        }
    }
    return true;
}
