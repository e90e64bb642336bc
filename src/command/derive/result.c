/* The columns of a derived table's query, and that query at given times. */
#include "base/text.h"
#include "command/derive/private.h"
#include "history/ask/ask.h"
#include "publish/contracts/contracts.h"
#include "publish/query/query.h"

static void clear_output(void *data) {
    g_free(((VvOutput *)data)->name);
}

/* A star over a join may repeat a name. The embedded engine numbers the later ones, and so does
 * this for a server. */
static GArray *list_outputs(const VarveRows *shape) {
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(VvOutput));
    g_array_set_clear_func(outputs, clear_output);
    g_autoptr(GPtrArray) taken = vv_strings_new();
    for (size_t i = 0; i < varve_rows_width(shape); i++) {
        const VvOutput output = {.name =
                                     g_strdup(vv_names_claim(taken, 1, varve_rows_name(shape, i))),
                                 .given = vv_result_type(vv_rows_full_type(shape, i))};
        g_array_append_val(outputs, output);
    }
    return outputs;
}

VvResult *vv_result_bind(VvEngine *engine, const VvModel *model, const char *query,
                         VarveError *error) {
    g_autofree char *reading = vv_from_query(engine, model, query, VV_NO_TIME, VV_KNOWN_NOW, error);
    g_autoptr(VarveRows) shape = reading != NULL ? vv_query_describe(engine, reading, error) : NULL;
    if (shape == NULL) {
        return NULL;
    }
    const VvResult result = {{engine, NULL, error}, model, g_strdup(query), list_outputs(shape)};
    return g_memdup2(&result, sizeof result);
}

void vv_result_free(VvResult *result) {
    if (result != NULL) {
        g_free(result->query);
        g_array_unref(result->outputs);
        g_free(result);
    }
}

VvOutput *vv_result_find(const VvResult *result, const VvTable *table, const VvColumn *column) {
    for (guint i = 0; i < result->outputs->len; i++) {
        if (vv_table_column(table, vv_output(result, i)->name) == column) {
            return vv_output(result, i);
        }
    }
    return NULL;
}

VvScope *vv_result_scope(const VvResult *result, const VvTable *table) {
    VvScope *scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "double_type",
                 vv_engine_type(result->sql.engine, (VvType){.kind = VARVE_DOUBLE}).text);
    for (guint i = 0; i < result->outputs->len; i++) {
        const VvOutput *output = vv_output(result, i);
        g_autofree char *column = g_strdup_printf("c%u", i + 1);
        vv_scope_name(vv_scope_item(scope, "outputs"), "column", column);
        if (!output->is_left_out) {
            VvScope *item = vv_scope_item(scope, "delivered");
            vv_scope_name(item, "column", column);
            vv_scope_name(item, "name", output->name);
            const VvColumn *stored = vv_table_column(table, output->name);
            vv_scope_flag(item, "is_rounded",
                          output->given.is_wide_number && stored != NULL &&
                              stored->type.kind == VARVE_DOUBLE);
        }
    }
    return scope;
}

char *vv_result_query(const VvResult *result, const VvTable *table, const VvDerivation *derivation,
                      const GArray *times) {
    g_autoptr(VvScope) scope = vv_result_scope(result, table);
    const VvSql sql = {result->sql.engine, scope, result->sql.error};
    for (guint i = 0; i < times->len; i++) {
        const VvTime at = g_array_index(times, VvTime, i);
        g_autofree char *reading =
            vv_from_query(sql.engine, result->model, result->query, vv_derived_moment(table, at),
                          derivation->known, sql.error);
        if (reading == NULL) {
            return NULL;
        }
        VvScope *item = vv_scope_item(scope, "readings");
        vv_scope_time(item, "at", at);
        vv_scope_sql(item, "reading", reading);
        vv_scope_flag(item, "is_void", derivation->starts == VV_NO_TIME || at < derivation->starts);
    }
    return vv_sql_render(&sql, SQL(result, at_times, VV_FLAG("is_batched", times->len > 1),
                                   VV_NAME("batch_column", VV_BATCH_COLUMN)));
}
