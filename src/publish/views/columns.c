#include "publish/views/columns.h"

#include "base/text.h"
#include "history/store/dependants.h"

/* The column behind each place of the views. A contract's names have places too. */
static GPtrArray *list_places(const VvTable *table) {
    GPtrArray *places = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL) {
            continue;
        }
        g_ptr_array_add(places, (void *)column);
        for (guint j = 0; j < column->contract_names->len; j++) {
            if (!vv_name_equal(column->contract_names->pdata[j], column->name)) {
                g_ptr_array_add(places, (void *)column);
            }
        }
    }
    return places;
}

static bool keeps_places(const VvTable *applied, const VvTable *table) {
    g_autoptr(GPtrArray) before = list_places(applied);
    g_autoptr(GPtrArray) after = list_places(table);
    bool keeps = before->len <= after->len;
    for (guint i = 0; keeps && i < before->len; i++) {
        const VvColumn *old = before->pdata[i];
        const VvColumn *column = after->pdata[i];
        keeps =
            g_str_equal(old->stored, column->stored) || g_str_equal(old->folded, column->folded);
    }
    return keeps;
}

VvOk vv_views_follow_names(VvEngine *engine, const VvTable *applied, const VvTable *table,
                           const char *suffix, VarveError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < applied->columns->len; i++) {
        const VvColumn *old = applied->columns->pdata[i];
        for (guint j = 0; old->stored != NULL && j < table->columns->len; j++) {
            const VvColumn *column = table->columns->pdata[j];
            if (g_strcmp0(column->stored, old->stored) == 0 &&
                !g_str_equal(column->name, old->name)) {
                g_ptr_array_add(names, old->name);
                g_ptr_array_add(names, column->name);
            }
        }
    }
    g_autofree char *name = g_strconcat(table->name, suffix, NULL);
    return vv_dependants_follow_names(engine, (VvObject){VV_OBJECT_VIEW, table->schema, name},
                                      names, error);
}

static VvOk unseat(VvEngine *engine, const VvTable *table, const char *suffix, VarveError *error) {
    g_autofree char *name = g_strconcat(table->name, suffix, NULL);
    return vv_dependants_unseat(engine, (VvObject){VV_OBJECT_FUNCTION, table->schema, name}, error);
}

VvOk vv_views_follow_columns(VvEngine *engine, const VvTable *applied, const VvTable *table,
                             VarveError *error) {
    return vv_views_follow_names(engine, applied, table, "", error) &&
           vv_views_follow_names(engine, applied, table, "_current", error) &&
           (keeps_places(applied, table) ||
            (unseat(engine, table, "_as_of", error) && unseat(engine, table, "_changes", error)));
}
