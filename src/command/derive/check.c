/* Refuses a query whose history could not be kept right. */
#include "base/text.h"
#include "command/derive/private.h"
#include "history/ask/ask.h"
#include "model/lineage/lineage.h"
#include "publish/contracts/contracts.h"
#include "publish/query/query.h"

const VvTable *vv_derived_unstored_input(const VvModel *names, const VvModel *applied,
                                         const VvTable *table) {
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(names, table);
    for (guint i = 0; i < inputs->len; i++) {
        const VvTable *input = inputs->pdata[i];
        if (!vv_storage_exists(vv_model_table(applied, input->name))) {
            return input;
        }
    }
    return NULL;
}

bool vv_derived_refuse_row_times(const VvTable *input, VarveError *error) {
    vv_fail(error, VARVE_USAGE, "its input %s has row times, so it may change at any instant",
            input->name);
    return vv_hint(error,
                   "give the derived table `grain: day`, to hold each day's last state; once "
                   "it has had a load, that takes `varve rebuild`");
}

static bool expects_row_times(const VvModel *model, const VvTable *input) {
    const VvDatabaseSource *source = vv_model_source(model, input->brought_by);
    return input->settings.time_column != NULL || vv_settings_unwrap(&input->settings) ||
           (source != NULL && source->follows_log);
}

static bool hint_at_rules(const VvModel *names, const VvTable *table, VarveError *error) {
    enum { TABLES_SHOWN = 10 };
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (guint i = 0; i < names->tables->len; i++) {
        char *name = ((const VvTable *)names->tables->pdata[i])->name;
        if (!vv_name_equal(name, table->name)) {
            g_ptr_array_add(tables, name);
        }
    }
    g_autofree char *list = vv_list_some(tables, TABLES_SHOWN);
    return error->status == VARVE_USAGE &&
           vv_hint(error,
                   "write one SELECT that reads no clock, random number or user's function, and "
                   "names its tables without a schema\none that has had no load must be under "
                   "`tables`; there are: %s",
                   tables->len > 0 ? list : "no others");
}

VvOk vv_derived_check_text(VvEngine *engine, const VvModel *names, const VvTable *table,
                           VarveError *error) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(names, table);
    if (!vv_lineage_add(names, vv_model_table(names, table->name), order, error)) {
        return false;
    }
    return (vv_from_check(engine, names, table->derived, error) &&
            (inputs->len > 0 ||
             vv_fail(error, VARVE_USAGE, "its query reads no table, so it has no times"))) ||
           hint_at_rules(names, table, error);
}

static bool is_untracked(const VvTable *table, const VvColumn *column) {
    return column->stored != NULL && vv_table_on_change(table, column) != VV_ON_VERSION;
}

/* Whether the query needs any of the input's untracked columns among its first `count`:
 * without them it does not bind, or has fewer columns. */
static bool reads_untracked(const VvResult *result, const VvTable *input, guint count) {
    g_autoptr(VvTable) narrow = vv_table_copy(input);
    for (guint i = count; i-- > 0;) {
        if (is_untracked(input, input->columns->pdata[i])) {
            g_ptr_array_remove_index(narrow->columns, i);
        }
    }
    if (narrow->columns->len == input->columns->len) {
        return false;
    }
    g_autoptr(GPtrArray) tables = g_ptr_array_copy(result->model->tables, NULL, NULL);
    g_ptr_array_set_free_func(tables, NULL);
    guint place = 0;
    g_ptr_array_find(tables, input, &place);
    tables->pdata[place] = narrow;
    VvModel without = *result->model;
    without.tables = tables;
    g_autoptr(VvResult) other =
        vv_result_bind(result->sql.engine, &without, result->query, &(VarveError){0});
    return other == NULL || other->outputs->len != result->outputs->len;
}

static VvOk check_tracked(const VvResult *result, const VvTable *input) {
    const guint count = input->columns->len;
    if (!reads_untracked(result, input, count)) {
        return true;
    }
    guint place = 0;
    while (place + 1 < count && !reads_untracked(result, input, place + 1)) {
        place++;
    }
    const VvColumn *column = input->columns->pdata[place];
    vv_fail(result->sql.error, VARVE_USAGE,
            "its query reads the column %s of %s, which is %s, so that its values at past times "
            "are not known",
            column->name, input->name, column->retired ? "retired" : "untracked");
    return vv_hint(result->sql.error,
                   "leave it out of the query, where a * takes it too%s; a changed query takes "
                   "`varve rebuild`",
                   column->retired ? "" : ", or give it `on_change: version`");
}

/* Of the key, and of those that the model lists. */
static VvOk check_column(const VvResult *result, const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    for (guint i = 0; i < result->outputs->len; i++) {
        g_ptr_array_add(given, vv_output(result, i)->name);
    }
    if (column != NULL ? column->since_load != 0 || vv_result_find(result, table, column) != NULL
                       : vv_names_find(given, name) >= 0) {
        return true;
    }
    g_autofree char *list = vv_join(given, ", ");
    vv_fail(result->sql.error, VARVE_USAGE, "its query gives no column %s", name);
    return vv_hint(
        result->sql.error,
        "`key`, `columns` or a contract asks for it, so name one so with AS; it gives: %s", list);
}

static VvOk check_result(const VvResult *result, const VvTable *table, const GPtrArray *inputs) {
    const VvSql *sql = &result->sql;
    g_autofree char *reading = vv_from_query(sql->engine, result->model, result->query, VV_NO_TIME,
                                             VV_KNOWN_NOW, sql->error);
    bool ok = reading != NULL && vv_contracts_check_bound(sql->engine, reading, sql->error);
    for (guint i = 0; ok && i < inputs->len; i++) {
        const VvTable *input = inputs->pdata[i];
        ok = (table->by_day || !expects_row_times(result->model, input) ||
              vv_derived_refuse_row_times(input, sql->error)) &&
             check_tracked(result, input);
    }
    for (guint i = 0; ok && i < table->key->len; i++) {
        ok = check_column(result, table, table->key->pdata[i]);
    }
    for (guint i = 0; ok && i < table->columns->len; i++) {
        ok = check_column(result, table, ((const VvColumn *)table->columns->pdata[i])->name);
    }
    return ok;
}

VvOk vv_derived_check_bound(VvEngine *engine, const VvModel *applied, const VvTable *table,
                            VvResult **result, const VvTable **awaited, VarveError *error) {
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(applied, table);
    *awaited = NULL;
    *result = vv_result_bind(engine, applied, table->derived, error);
    if (*result != NULL) {
        return check_result(*result, table, inputs);
    }
    for (guint i = 0; error->status == VARVE_USAGE && i < inputs->len; i++) {
        if (!vv_table_is_shaped(inputs->pdata[i])) {
            *awaited = inputs->pdata[i];
            vv_error_clear(error);
        }
    }
    return *awaited != NULL ||
           vv_query_blame(&(VvSql){engine, NULL, error}, error->status,
                          "write it in the SQL of the warehouse's engine; `varve model` lists the "
                          "inputs' columns, which are text unless they have a `type`\na changed "
                          "query takes `varve rebuild`",
                          "its query");
}

static VvOk check_table(VvEngine *engine, const VvModel *model, const VvTable *table,
                        VarveError *error) {
    g_autoptr(VvResult) result = NULL;
    const VvTable *awaited = NULL;
    return vv_derived_check_text(engine, model, table, error) &&
           (vv_derived_unstored_input(model, model, table) != NULL ||
            vv_derived_check_bound(engine, model, table, &result, &awaited, error));
}

VvOk vv_derived_check_all(VvEngine *engine, const VvModel *model, VarveError *error) {
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        if (table->derived != NULL && !check_table(engine, model, table, error)) {
            return vv_error_prefix(error, "derived table %s", table->name);
        }
    }
    return true;
}

void vv_derived_warn_of_readers(const VvSession *session, const char *input) {
    g_autoptr(GPtrArray) readers = vv_lineage_readers(session->applied, input);
    for (guint i = 0; i < readers->len; i++) {
        const VvTable *table = readers->pdata[i];
        VarveError found = {0};
        if (!check_table(session->engine, session->applied, table, &found)) {
            vv_notify(&session->varve->monitor, VARVE_WARNING, found.hint,
                      "the next sync will refuse the derived table %s: %s", table->name,
                      found.message);
        }
    }
}
