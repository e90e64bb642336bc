#include "base/text.h"
#include "history/dependants/dependants.h"
#include "history/imported/imported.h"
#include "history/migrate/migrate.h"
#include "history/repair/remodelling.h"
#include "history/undo/undo.h"
#include "history/verify/verify.h"

static bool has_same_partition(const VvTable *old, const VvTable *next) {
    g_autoptr(GPtrArray) before = vv_table_partition(old);
    g_autoptr(GPtrArray) after = vv_table_partition(next);
    bool is_same = before->len == 0 || before->len == after->len;
    for (guint i = 0; is_same && i < before->len; i++) {
        is_same = vv_names_find(after, vv_table_column(next, before->pdata[i])->name) >= 0;
    }
    return is_same;
}

/* Whether the record of which keys each delivery spoke for, and when, loses its meaning. A derived
 * table's speak for all, and are all given again. */
static bool loses_coverage(const VvRebuild *rebuild) {
    return rebuild->next->derived == NULL &&
           (vv_rebuild_renumbers(rebuild) || rebuild->old->by_day != rebuild->next->by_day ||
            !has_same_partition(rebuild->old, rebuild->next));
}

/* The last time of which a standing load spoke, or VV_NO_TIME. */
static VvTime last_time(const VvLog *log) {
    VvTime last = VV_NO_TIME;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        last = vv_entry_stands(log, entry) ? MAX(last, entry->latest_at) : last;
    }
    return last;
}

static void move_horizon(VvRebuild *rebuild) {
    VvLogEntry *entry = &rebuild->entry;
    VvHorizon *horizon = &rebuild->next->horizon;
    *entry = vv_log_start_entry(rebuild->log);
    entry->mode = "rebuild";
    entry->delivered_at = loses_coverage(rebuild) ? last_time(rebuild->log) : VV_NO_TIME;
    horizon->rewritten_by = horizon->known_from = entry->compared_with = entry->load;
    if (entry->delivered_at != VV_NO_TIME) {
        horizon->rekeyed_by = entry->load;
        horizon->rekeyed_to = entry->delivered_at;
    }
}

static VvOk write_keys(const VvSql *sql, VvRebuild *rebuild) {
    const bool changes_key = vv_rebuild_changes_key(rebuild->old, rebuild->next);
    const bool rekeys = vv_rebuild_renumbers(rebuild);
    const VvStatement kept = changes_key ? SQL(rebuild, appended_keys) : SQL(rebuild, copy_keys);
    return vv_sql_run(sql, SQL(storage, create_keys)) &&
           (!changes_key || vv_rebuild_check_key_is_filled(sql, rebuild)) &&
           vv_sql_run(sql, rekeys ? SQL(rebuild, new_keys) : kept) &&
           vv_sql_make(sql, SQL(rebuild, marks), &rebuild->entry.rows) &&
           (!rekeys || vv_rebuild_check_key_is_unique(sql, rebuild));
}

static VvOk write_versions(const VvSql *sql, VvRebuild *rebuild) {
    return vv_sql_run(sql, SQL(storage, create_versions)) &&
           vv_sql_make(sql, SQL(rebuild, runs), NULL) && vv_tuning_join_as_written(sql, true) &&
           vv_sql_run_counted(sql, SQL(rebuild, insert), &rebuild->entry.versions) &&
           vv_tuning_join_as_written(sql, false) &&
           (vv_rebuild_renumbers(rebuild) || vv_sql_run(sql, SQL(rebuild, copy_remnants)));
}

static VvOk follow_with_rejects(const VvSql *sql, const VvRebuild *rebuild) {
    return vv_sql_run(sql, SQL(rebuild, forget_withdrawn_rejects)) &&
           (!vv_rebuild_renumbers(rebuild) || vv_sql_run(sql, SQL(rebuild, rekey_rejects)));
}

VvOk vv_rebuild_beside(VvEngine *engine, VvRebuild *rebuild, VarveError *error) {
    move_horizon(rebuild);
    g_autoptr(VvScope) scope = vv_rebuild_scope(engine, rebuild, error);
    const VvSql sql = {engine, scope, error};
    const bool starts_anew =
        rebuild->next->derived != NULL && vv_rebuild_changes_key(rebuild->old, rebuild->next);
    return scope != NULL && vv_tuning_expect(&sql, rebuild->log->last_row_id) &&
           (!starts_anew || vv_sql_run(&sql, SQL(rebuild, start_anew))) &&
           vv_rebuild_check_merges(&sql, rebuild) &&
           (loses_coverage(rebuild) || vv_undo_keep_overruled(engine, rebuild->old, error)) &&
           write_keys(&sql, rebuild) &&
           (!starts_anew || vv_sql_run(&sql, SQL(rebuild, keep_last_id))) &&
           write_versions(&sql, rebuild) && follow_with_rejects(&sql, rebuild) &&
           (!vv_rebuild_renumbers(rebuild) || vv_imported_ids_rekey(&sql, rebuild->next)) &&
           vv_verify_draft(&sql, rebuild->next, SQL(rebuild, lost));
}

/* On PostgreSQL, the table that takes the name gets the old one's owner and grants. */
static VvOk swap_part(const VvSql *sql, const VvTable *table, const char *part) {
    const VvStorageName old = vv_storage_table(table, part);
    const VvObject object = {VV_OBJECT_TABLE, "varve_store", old.name};
    return (vv_dependants_are_tied(sql->engine)
                ? vv_dependants_drop_with(sql->engine, object, sql->error)
                : vv_sql_run(sql, SQL(storage, drop, VV_SQL("target", old.sql)))) &&
           vv_storage_rename(sql, vv_rebuild_draft(table, part), old);
}

static VvOk renew_coverage(const VvSql *sql, const VvRebuild *rebuild) {
    for (const char *const *part = VV_WORDS("ranges", "partitions", "spared", "events");
         *part != NULL; part++) {
        const VvStorageName stored = vv_storage_table(rebuild->next, *part);
        if (!vv_sql_run(sql, SQL(rebuild, forget_coverage, VV_SQL("coverage", stored.sql)))) {
            return false;
        }
    }
    const VvLogEntry *speaker = vv_log_latest_standing(rebuild->log);
    return speaker == NULL ||
           (vv_sql_run(sql, SQL(overruled, forget)) &&
            vv_sql_run(sql, SQL(rebuild, cover_last_time, VV_INT("speaker", speaker->load))));
}

static VvOk renumber_merged(const VvSql *sql, const VvRebuild *rebuild) {
    const GPtrArray *columns = rebuild->old->columns;
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *old = columns->pdata[i];
        if (old->stored != NULL && rebuild->next->derived == NULL &&
            vv_columns_find_stored(rebuild->next->columns, old->stored) == NULL &&
            !vv_sql_run(
                sql, SQL(rebuild, renumber, VV_INT("was", old->number),
                         VV_INT("becomes", vv_table_column(rebuild->next, old->name)->number)))) {
            return false;
        }
    }
    return true;
}

VvOk vv_rebuild_swap(VvEngine *engine, const VvRebuild *rebuild, VarveError *error) {
    const VvTable *next = rebuild->next;
    g_autoptr(VvScope) scope = vv_table_scope(engine, next);
    const VvSql sql = {engine, scope, error};
    return swap_part(&sql, next, "versions") && swap_part(&sql, next, "keys") &&
           vv_tuning_create_indexes(&sql, next) &&
           (!loses_coverage(rebuild) || renew_coverage(&sql, rebuild)) &&
           renumber_merged(&sql, rebuild) && vv_tuning_finish(&sql, 1, 0) &&
           vv_catalogue_save_rehashed_table(engine, next, error) &&
           vv_log_append(&sql, &rebuild->entry);
}
