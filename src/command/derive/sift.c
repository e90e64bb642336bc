/* Leaves out of a delivery the rows that the table holds already. A row that it misses is only
 * staged in vain, so it need not know every way in which the load converts a value. */
#include "command/derive/private.h"
#include "history/store/store.h"

/* A hash is of a decimal's value, whatever its digits, and a cast might round it. */
static bool needs_no_cast(const VvOutput *output, const VvColumn *column) {
    return output->given.is_wide_number
               ? column->type.kind == VARVE_DECIMAL || column->type.kind == VARVE_DOUBLE
               : output->given.type.kind == VARVE_DECIMAL && column->type.kind == VARVE_DECIMAL;
}

/* Whether SQL can give its values as the column has them, without rounding or failing. */
static bool fits(const VvOutput *output, const VvColumn *column) {
    const VarveType kind = output->given.type.kind;
    return needs_no_cast(output, column) ||
           (!output->given.is_wide_number && kind == column->type.kind) ||
           (kind == VARVE_INTEGER && column->type.kind == VARVE_DECIMAL &&
            vv_type_equal(vv_result_widen(column->type, output->given), column->type));
}

bool vv_result_may_sift(const VvResult *result, const VvTable *applied, const VvTable *table) {
    bool may = applied != NULL && vv_table_has_had_load(applied) &&
               !vv_engine_dialect(result->sql.engine)->has_slow_statements;
    for (guint i = 0; may && i < result->outputs->len; i++) {
        const VvOutput *output = vv_output(result, i);
        const VvColumn *stored = vv_table_column(applied, output->name);
        may = output->is_left_out ||
              (stored != NULL && stored->since_load != 0 && fits(output, stored) &&
               vv_type_equal(stored->type, vv_table_column(table, output->name)->type));
    }
    for (guint i = 0; may && i < applied->columns->len; i++) {
        const VvColumn *column = applied->columns->pdata[i];
        may = column->stored == NULL || vv_result_find(result, applied, column) != NULL;
    }
    return may;
}

static void describe_output(const VvSql *sql, const char *list, const VvTable *table,
                            const VvOutput *output, guint place) {
    g_autofree char *given = g_strdup_printf("_given_%u", place + 1);
    const VvColumn *column = vv_table_column(table, output->name);
    VvScope *item = vv_scope_add_column(sql->scope, list, sql->engine, table, column);
    vv_scope_name(item, "name", output->name);
    vv_scope_name(item, "given", given);
    vv_scope_flag(item, "is_as_given", needs_no_cast(output, column));
}

static void describe_outputs(const VvSql *sql, const VvResult *result, const VvTable *table) {
    for (guint i = 0; i < result->outputs->len; i++) {
        const VvOutput *output = vv_output(result, i);
        if (!output->is_left_out) {
            describe_output(sql, "results", table, output, i);
        }
        if (!output->is_left_out && vv_table_is_key(table, vv_table_column(table, output->name))) {
            describe_output(sql, "given_key", table, output, i);
        }
    }
}

static VvOk keep_differing(const VvSql *sql, const char *query) {
    return vv_tuning_expect(sql, VV_MANY_ROWS) && vv_sql_run(sql, SQL(sift, begin)) &&
           vv_tuning_join_as_written(sql, true) && vv_tuning_be_frugal(sql, true) &&
           vv_sql_make(sql, SQL(sift, rows, VV_SQL("query", query)), NULL) &&
           vv_tuning_be_frugal(sql, false) && vv_tuning_join_as_written(sql, false);
}

VvOk vv_result_sift(const VvResult *result, const VvTable *applied, VvTime at, char **query,
                    VvSifted *sifted) {
    g_autoptr(VvScope) scope = vv_table_scope(result->sql.engine, applied);
    const VvSql sql = {result->sql.engine, scope, result->sql.error};
    describe_outputs(&sql, result, applied);
    vv_scope_time(scope, "at", at);
    const bool is_made =
        keep_differing(&sql, *query) && vv_sql_make(&sql, SQL(sift, unmatched), NULL);
    g_autoptr(VarveRows) counts = is_made ? vv_sql_row(&sql, SQL(sift, count)) : NULL;
    if (counts == NULL || vv_rows_int(counts, 1) > 0) {
        return counts != NULL; /* the load names the duplicate keys, from the whole result */
    }
    g_free(*query);
    *query = vv_sql_render(&sql, SQL(sift, rest));
    sifted->repeats = vv_rows_int(counts, 0);
    sifted->unmatched = vv_sql_render(&sql, SQL(sift, relation));
    return *query != NULL && sifted->unmatched != NULL;
}
