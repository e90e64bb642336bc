#include "history/ask/ask.h"
#include "history/fill/fill.h"
#include "history/imported/imported.h"
#include "history/repair/repair.h"
#include "history/runs/runs.h"
#include "history/undo/undo.h"

VarveRows *vv_prune_stream(VvEngine *engine, const VvTable *table, VvTime before,
                           VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    vv_scope_knowledge(&sql, table, VV_KNOWN_NOW);
    return vv_ask_mark_json(vv_sql_stream(&sql, SQL(prune, ended, VV_TIME("before", before))),
                            table);
}

static VvOk count(const VvSql *sql, const VvTable *table, VvLogEntry *entry) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, SQL(prune, count));
    if (row != NULL) {
        entry->rows = vv_rows_int(row, 0);
        entry->compared_with = MAX(table->horizon.known_from, vv_rows_int(row, 1));
    }
    return row != NULL;
}

static VvOk delete_versions(const VvSql *sql, const VvTable *table, VvLogEntry *entry) {
    int64_t disowned = 0;
    return vv_sql_make(sql, SQL(prune, disowned), &disowned) && count(sql, table, entry) &&
           vv_sql_make(sql, SQL(prune, last_numbers), NULL) &&
           vv_sql_run(sql, SQL(prune, delete_versions)) &&
           (disowned == 0 || vv_sql_run(sql, SQL(prune, delete_disowned))) &&
           vv_define_empty_digest(sql) && vv_sql_run(sql, SQL(prune, add_stubs));
}

static VvOk delete_coverage(const VvSql *sql, const VvTable *table) {
    for (const char *const *part = VV_WORDS("ranges", "partitions", "spared"); *part != NULL;
         part++) {
        const VvStorageName stored = vv_storage_table(table, *part);
        if (!vv_sql_run(sql, SQL(prune, delete_coverage, VV_SQL("coverage", stored.sql)))) {
            return false;
        }
    }
    return vv_sql_run(sql, SQL(prune, delete_events));
}

VvOk vv_prune(VvEngine *engine, VvTable *table, VvTime before, VvLogEntry *entry,
              VarveError *error) {
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    vv_scope_time(scope, "before", before);
    vv_scope_int(scope, "load", entry->load);
    entry->mode = "prune";
    entry->delivered_at = before;
    if (!vv_tuning_expect(&sql, entry->last_row_id) ||
        !vv_undo_keep_overruled(engine, table, error) || !delete_versions(&sql, table, entry) ||
        !vv_sql_run_counted(&sql, SQL(prune, delete_rejects), &entry->rejected) ||
        !delete_coverage(&sql, table) || !vv_fills_forget(&sql, before) ||
        !vv_imported_ids_prune(&sql, table) ||
        !vv_runs_forget_messages(engine, table->name, before, error) ||
        !vv_tuning_finish(&sql, entry->rows, entry->last_row_id)) {
        return false;
    }
    VvHorizon *horizon = &table->horizon;
    horizon->rewritten_by = horizon->pruned_by = entry->load;
    horizon->pruned_to = before;
    horizon->known_from = entry->compared_with;
    return vv_catalogue_save_table(engine, table, error) && vv_log_append(&sql, entry);
}
