#include "model/lineage/lineage.h"

#include "base/text.h"

VvModel *vv_lineage_overlay(const VvModel *applied, const VvModel *wanted) {
    const VvModel *layers[] = {applied, wanted};
    VvModel *overlay = vv_model_new();
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        for (guint j = 0; j < layers[i]->tables->len; j++) {
            vv_model_put_table(overlay, vv_table_copy(layers[i]->tables->pdata[j]));
        }
    }
    return overlay;
}

GPtrArray *vv_lineage_inputs(const VvModel *model, const VvTable *table) {
    GPtrArray *inputs = g_ptr_array_new();
    if (table->derived != NULL) {
        vv_find_named_tables(model, table->derived, inputs);
    }
    return inputs;
}

static bool reads_any(const VvModel *model, const VvTable *table, const GPtrArray *names) {
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(model, table);
    bool reads = false;
    for (guint i = 0; i < inputs->len; i++) {
        reads |= vv_names_find(names, ((const VvTable *)inputs->pdata[i])->name) >= 0;
    }
    return reads;
}

GPtrArray *vv_lineage_readers(const VvModel *model, const char *name) {
    g_autoptr(GPtrArray) names = vv_strings_new();
    vv_names_add(names, name);
    GPtrArray *readers = g_ptr_array_new();
    for (guint i = 0; i < model->tables->len; i++) {
        if (reads_any(model, model->tables->pdata[i], names)) {
            g_ptr_array_add(readers, model->tables->pdata[i]);
        }
    }
    return readers;
}

/* `path` leads from its place `start` back to that table. */
static bool refuse_cycle(const GPtrArray *path, guint start, VarveError *error) {
    g_autoptr(GString) cycle = g_string_new("");
    for (guint i = start; i < path->len; i++) {
        const VvTable *reader = path->pdata[i];
        const VvTable *input = path->pdata[i + 1 < path->len ? i + 1 : start];
        g_string_append_printf(cycle, "%s%s reads %s", i > start ? ", " : "", reader->name,
                               input->name);
    }
    vv_fail(error, VARVE_USAGE, "derived tables cannot form a cycle: %s", cycle->str);
    return vv_hint(error,
                   "change one of the queries; a WITH query needs another name than a table");
}

// NOLINTNEXTLINE(misc-no-recursion): a table that is on the path ends it
static VvOk add(const VvModel *model, const VvTable *table, GPtrArray *order, GPtrArray *path,
                VarveError *error) {
    guint start = 0;
    if (table->derived == NULL || g_ptr_array_find(order, table, NULL)) {
        return true;
    }
    if (g_ptr_array_find(path, table, &start)) {
        return refuse_cycle(path, start, error);
    }
    g_ptr_array_add(path, (void *)table);
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(model, table);
    for (guint i = 0; i < inputs->len; i++) {
        if (!add(model, inputs->pdata[i], order, path, error)) {
            return false;
        }
    }
    g_ptr_array_add(order, g_ptr_array_steal_index(path, path->len - 1));
    return true;
}

VvOk vv_lineage_add(const VvModel *model, const VvTable *table, GPtrArray *order,
                    VarveError *error) {
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    return add(model, table, order, path, error);
}

GPtrArray *vv_lineage_downstream(const VvModel *model, const GPtrArray *names) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < model->tables->len; i++) {
        /* A table in a cycle has never held a row. */
        vv_ignore(vv_lineage_add(model, model->tables->pdata[i], order, &(VarveError){0}));
    }
    g_autoptr(GPtrArray) reached = vv_strings_copy(names);
    GPtrArray *downstream = g_ptr_array_new();
    for (guint i = 0; i < order->len; i++) {
        VvTable *table = order->pdata[i];
        if (reads_any(model, table, reached)) {
            g_ptr_array_add(downstream, table);
            vv_names_add(reached, table->name);
        }
    }
    return downstream;
}
