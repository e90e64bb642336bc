/* Removes from a derived table the rows that came from what its inputs have lost. */
#include "base/text.h"
#include "history/erase/private.h"
#include "history/runs/runs.h"

static bool is_keyed_alike(const VvTable *table, const VvTable *input) {
    bool is_alike = table->key->len == input->key->len;
    for (guint i = 0; is_alike && i < table->key->len; i++) {
        is_alike = vv_column_answers_to(vv_table_column(input, input->key->pdata[i]),
                                        table->key->pdata[i]);
    }
    return is_alike;
}

/* Makes `strangers`, and says whether the input has had every key, but for those erased there. */
static VvOk has_had_all_keys(const VvSql *sql, const VvTable *input, bool *has) {
    g_autoptr(VvScope) scope = vv_table_scope(sql->engine, input);
    g_autofree char *keys =
        vv_sql_render(&(VvSql){sql->engine, scope, sql->error}, SQL(traces, encodings));
    g_autofree char *secret =
        keys != NULL ? vv_erasure_secret(&(VvErasure){.sql = *sql, .has_registry = true}, input)
                     : NULL;
    g_autofree char *fingerprint =
        secret != NULL ? vv_render_fingerprint(sql, secret, "_encoding") : NULL;
    int64_t unerased = 0;
    const bool done =
        fingerprint != NULL &&
        vv_sql_make(sql,
                    SQL(traces, strangers, VV_SQL("fingerprint", fingerprint),
                        VV_TEXT("input_name", input->name), VV_SQL("input_keys", keys)),
                    NULL) &&
        vv_sql_int(sql, SQL(traces, count_unerased), &unerased);
    *has = unerased == 0;
    return done;
}

/* A key that had left before the fixed times ended changes no result any more. It is still found
 * where the table's keys are evidently those of one input. */
static VvOk add_namesakes(const VvSql *sql, const VvTraces *traces) {
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    bool has = false;
    for (guint i = 0; i < traces->inputs->len; i++) {
        VvTable *input = traces->inputs->pdata[i];
        has = false;
        if (is_keyed_alike(traces->table, input) && !has_had_all_keys(sql, input, &has)) {
            return false;
        }
        if (has) {
            g_ptr_array_add(owners, input);
        }
    }
    return owners->len != 1 || ((has || has_had_all_keys(sql, owners->pdata[0], &has)) &&
                                vv_sql_run(sql, SQL(traces, add_strangers)));
}

static VvOk add_unproven(const VvSql *sql, const VvTraces *traces) {
    const VvTable *table = traces->table;
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && !vv_table_leaves_out(table, column)) {
            vv_scope_add_column(sql->scope, "compared", sql->engine, table, column);
        }
    }
    g_autoptr(VarveRows) origins = vv_sql_make(sql, SQL(traces, suspects), NULL)
                                       ? vv_sql_all(sql, SQL(traces, origins))
                                       : NULL;
    while (vv_rows_next(origins, sql->error)) {
        const int64_t load = vv_rows_int(origins, 0);
        const VvTime at = vv_rows_time(origins, 1);
        g_autofree char *result = traces->redo(traces->context, load, at);
        if (result == NULL ||
            !vv_sql_run(sql,
                        SQL(traces, add_unproven, VV_INT("load", load), VV_TIME("at", at),
                            VV_FLAG("has_result", *result != '\0'), VV_SQL("result", result)))) {
            return false;
        }
    }
    return vv_rows_ok(origins);
}

static VvOk find_tainted(const VvSql *sql, const VvTraces *traces) {
    return vv_sql_make(sql, SQL(traces, changed, VV_INT("since", traces->since)), NULL) &&
           (traces->takes_all || ((traces->fixed_to == VV_NO_TIME || add_namesakes(sql, traces)) &&
                                  add_unproven(sql, traces)));
}

static VvOk delete_tainted(const VvSql *sql, VvTraces *traces, VvLogEntry *entry) {
    g_autoptr(VarveRows) summary = vv_sql_row(sql, SQL(traces, summary));
    if (summary == NULL || (traces->keys = vv_rows_int(summary, 0)) == 0) {
        return summary != NULL;
    }
    entry->earliest_at = vv_rows_time(summary, 1);
    const bool loses_past = traces->takes_all || traces->fixed_to != VV_NO_TIME;
    const bool done =
        vv_sql_run_counted(sql, SQL(traces, delete_withdrawn), &entry->rows) &&
        (!loses_past || vv_sql_run_counted(sql, SQL(traces, delete_fixed), &traces->lost)) &&
        vv_sql_run(sql, SQL(traces, backdate, VV_INT("since", traces->since),
                            VV_FLAG("renumbers", loses_past)));
    entry->rows += traces->lost;
    return done;
}

VvOk vv_erase_traces(VvEngine *engine, VvTraces *traces, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, traces->table->name, error);
    if (log == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, traces->table);
    const VvSql sql = {engine, scope, error};
    vv_scope_flag(scope, "takes_all", traces->takes_all);
    vv_scope_time(scope, "fixed_to", traces->fixed_to);
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "erase";
    entry.flags = traces->flags;
    traces->load = entry.load;
    return vv_tuning_expect(&sql, log->last_row_id) && find_tainted(&sql, traces) &&
           delete_tainted(&sql, traces, &entry) && vv_sql_run(&sql, SQL(traces, blank_unused)) &&
           vv_runs_forget_messages(engine, traces->table->name, VV_NO_TIME, error) &&
           vv_log_append(&sql, &entry);
}

VvOk vv_traces_count_fixed(VvEngine *engine, const VvTable *table, VvTime fixed_to, int64_t *count,
                           VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    return vv_sql_int(&(VvSql){engine, scope, error},
                      SQL(traces, count_fixed, VV_TIME("fixed_to", fixed_to)), count);
}
