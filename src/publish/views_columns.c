#include "publish/views_columns.h"

#include "base/text.h"
#include "history/dependants.h"

/* The number of the column behind each place of the views. A contract's names have places too. */
static GArray *list_places(const VvTable *table) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL) {
            continue;
        }
        g_array_append_val(places, column->number);
        for (guint j = 0; j < column->contract_names->len; j++) {
            if (!vv_name_equal(column->contract_names->pdata[j], column->name)) {
                g_array_append_val(places, column->number);
            }
        }
    }
    return places;
}

static bool keeps_places(const VvTable *applied, const VvTable *table) {
    g_autoptr(GArray) before = list_places(applied);
    g_autoptr(GArray) after = list_places(table);
    bool keeps = before->len <= after->len;
    for (guint i = 0; keeps && i < before->len; i++) {
        keeps = g_array_index(before, int, i) == g_array_index(after, int, i);
    }
    return keeps;
}

bool vv_views_follow_names(VvEngine *engine, const VvTable *applied, const VvTable *table,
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

static bool unseat(VvEngine *engine, const VvTable *table, const char *suffix, VarveError *error) {
    g_autofree char *name = g_strconcat(table->name, suffix, NULL);
    return vv_dependants_unseat(engine, (VvObject){VV_OBJECT_FUNCTION, table->schema, name}, error);
}

bool vv_views_follow_columns(VvEngine *engine, const VvTable *applied, const VvTable *table,
                             VarveError *error) {
    return vv_views_follow_names(engine, applied, table, "", error) &&
           vv_views_follow_names(engine, applied, table, "_current", error) &&
           (keeps_places(applied, table) ||
            (unseat(engine, table, "_as_of", error) && unseat(engine, table, "_changes", error)));
}
