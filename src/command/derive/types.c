/* A derived table's columns have the types of its query's, unless they are declared. */
#include "command/derive/private.h"
#include "history/ask/ask.h"
#include "model/lineage/lineage.h"
#include "publish/contracts/contracts.h"

/* A quotient has more decimals than that, and a sum or product of amounts has fewer. */
enum { WIDEST_DECIMAL = 38, MOST_EXACT_DECIMALS = 11 };

static int decimals_in_inputs(const VvResult *result, const VvTable *table) {
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(result->model, table);
    int most = 0;
    for (guint i = 0; i < inputs->len; i++) {
        const GPtrArray *columns = ((const VvTable *)inputs->pdata[i])->columns;
        for (guint j = 0; j < columns->len; j++) {
            const VvType type = ((const VvColumn *)columns->pdata[j])->type;
            most = MAX(most, type.kind == VARVE_DECIMAL ? type.scale : 0);
        }
    }
    return most;
}

/* Its present values tell the type that another engine would give it. */
static VvOk infer_number(const VvResult *result, guint place, const VvTable *table, VvType *type) {
    const VvSql *sql = &result->sql;
    g_autoptr(VvScope) scope = vv_result_scope(result, table);
    g_autofree char *column = g_strdup_printf("c%u", place + 1);
    g_autofree char *reading = vv_from_query(sql->engine, result->model, result->query, VV_NO_TIME,
                                             VV_KNOWN_NOW, sql->error);
    g_autoptr(VarveRows) row = reading != NULL
                                   ? vv_sql_row(&(VvSql){sql->engine, scope, sql->error},
                                                SQL(result, decimals, VV_NAME("number", column),
                                                    VV_SQL("reading", reading)))
                                   : NULL;
    if (row == NULL) {
        return false;
    }
    const int scale = varve_rows_text(row, 0, NULL) != NULL ? (int)vv_rows_int(row, 0)
                                                            : decimals_in_inputs(result, table);
    *type = scale > MOST_EXACT_DECIMALS ? (VvType){.kind = VARVE_DOUBLE}
                                        : (VvType){VARVE_DECIMAL, WIDEST_DECIMAL, scale};
    return true;
}

static bool lacks_scale(const VvResult *result, const VvOutput *output, const VvColumn *column) {
    return vv_engine_dialect(result->sql.engine)->has_unbounded_decimal &&
           output->given.is_wide_number &&
           (column == NULL || (column->since_load == 0 && !column->type_is_declared));
}

/* The type counts as declared, or the load would keep such numbers as text. */
VvOk vv_result_declare_numbers(const VvResult *result, VvTable *table) {
    for (guint i = 0; i < result->outputs->len; i++) {
        const char *name = vv_output(result, i)->name;
        VvColumn *column = vv_table_column(table, name);
        if (!lacks_scale(result, vv_output(result, i), column)) {
            continue;
        }
        column = column != NULL ? column : vv_table_add_column(table, name);
        if (!infer_number(result, i, table, &column->type)) {
            return false;
        }
        column->type_is_declared = true;
        vv_notify(vv_engine_monitor(result->sql.engine), VARVE_NOTE,
                  "for another, give the column a `type`",
                  "%s: column %s is a number without a stated scale, and gets the type %s",
                  table->name, name, vv_type_text(column->type).text);
    }
    return true;
}

VvOk vv_result_scale_numbers(VvResult *result, const VvTable *wanted) {
    for (guint i = 0; i < result->outputs->len; i++) {
        VvOutput *output = vv_output(result, i);
        VvType type;
        if (lacks_scale(result, output, vv_table_column(wanted, output->name))) {
            if (!infer_number(result, i, wanted, &type)) {
                return false;
            }
            output->given = (VvResultType){.type = type};
        }
    }
    return true;
}

bool vv_output_is_number_for(const VvOutput *output, const VvColumn *column) {
    return vv_is_number(column->type.kind) &&
           (output->given.is_wide_number || vv_is_number(output->given.type.kind));
}

/* Engines differ in the digits that they give one expression, so a number is only ever widened. At
 * the widest, its decimals come first. */
static VvType type_for(const VvOutput *output, const VvColumn *column, bool only_exact) {
    const VvType given = output->given.type;
    if (output->given.is_wide_number || column->since_load == 0 || column->type_is_declared) {
        return column->type;
    }
    if (!vv_output_is_number_for(output, column) || given.kind == VARVE_DOUBLE) {
        return only_exact ? column->type : given;
    }
    const VvType wider = vv_result_widen(column->type, output->given);
    return wider.kind == VARVE_DECIMAL && given.kind == VARVE_DECIMAL && wider.scale < given.scale
               ? given
               : wider;
}

bool vv_result_retype(const VvResult *result, VvTable *table, bool only_exact) {
    bool has_retyped = false;
    for (guint i = 0; i < result->outputs->len; i++) {
        VvColumn *column = vv_table_column(table, vv_output(result, i)->name);
        if (column == NULL) {
            continue;
        }
        const VvType type = type_for(vv_output(result, i), column, only_exact);
        if (!vv_type_equal(type, column->type)) {
            vv_notify(vv_engine_monitor(result->sql.engine), VARVE_NOTE, NULL,
                      "%s: column %s follows its query from %s to %s", table->name, column->name,
                      vv_type_text(column->type).text, vv_type_text(type).text);
            column->type = type;
            column->unifies_numbers = false;
            has_retyped = true;
        }
    }
    if (has_retyped) {
        vv_table_settle(table, &table->settings, false);
    }
    return has_retyped;
}
