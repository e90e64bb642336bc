#include "history/erase.h"

#include "history/storage_retype.h"
#include "history/suppress.h"

bool vv_erasure_find(VvErasure *erasure) {
    const VvQuestion *question = erasure->question;
    const VvSql *sql = &question->sql;
    if (!vv_ask_scope_key(question) || !vv_define_fingerprint(sql, erasure->log) ||
        !vv_sql_int(sql, "erase/find_key", &erasure->key_id) ||
        (erasure->log->erased_keys > 0 &&
         !vv_sql_int(sql, "erase/find_erasure", &erasure->erased_by))) {
        return false;
    }
    if (erasure->key_id != 0 || erasure->erased_by != 0) {
        return true;
    }
    vv_fail(sql->error, VARVE_USAGE, "table %s has no such key, and never had",
            question->table->name);
    return vv_hint(sql->error,
                   "keys compare exactly; `varve show %s --search TEXT` finds the spelling",
                   question->table->name);
}

/* Most warehouses never need them. */
static bool create_registry(const VvSql *sql) {
    int64_t earlier = 0;
    return vv_sql_int(sql, "erase/count_earlier", &earlier) &&
           (earlier > 0 ||
            (vv_sql_run(sql, "erase/create_keys") && vv_sql_run(sql, "erase/create_counts")));
}

static bool keep_counts(const VvSql *outer) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    const VvSql sql = {outer->engine, scope, outer->error};
    return vv_sql_define(&sql, "versions", "erase/its_versions") &&
           vv_sql_run(&sql, "erase/keep_counts");
}

static bool delete_from(const VvSql *sql, const char *part, int64_t *count) {
    return vv_storage_aim(sql, part) && vv_sql_run_counted(sql, "erase/delete", count);
}

/* An entity is named in the log anyway, and its deliveries speak for it even when empty. */
static bool forget_partition(const VvQuestion *question) {
    const VvTable *table = question->table;
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    return partition->len == (table->entity_column != NULL ? 1 : 0) ||
           vv_sql_run(&question->sql, "erase/forget_partition");
}

bool vv_erase(const VvErasure *erasure) {
    const VvSql *sql = &erasure->question->sql;
    VvLogEntry entry = vv_log_start_entry(erasure->log);
    entry.mode = "erase";
    vv_scope_int(sql->scope, "load", entry.load);
    vv_scope_int(sql->scope, "key_id", erasure->key_id);
    return create_registry(sql) && keep_counts(sql) && delete_from(sql, "versions", &entry.rows) &&
           delete_from(sql, "rejects", &entry.rejected) && delete_from(sql, "events", NULL) &&
           delete_from(sql, "spared", NULL) && forget_partition(erasure->question) &&
           vv_sql_run(sql, "erase/blank_key") && vv_sql_run(sql, "erase/remember") &&
           vv_log_append(sql, &entry);
}

bool vv_erasure_lift(const VvErasure *erasure) {
    const VvSql *sql = &erasure->question->sql;
    if (erasure->erased_by == 0) {
        vv_fail(sql->error, VARVE_USAGE, "that key of %s is not erased",
                erasure->question->table->name);
        return vv_hint(sql->error, "to erase it, pass --yes in place of --lift");
    }
    VvLogEntry entry = vv_log_start_entry(erasure->log);
    entry.mode = "lift";
    vv_scope_int(sql->scope, "erasure", erasure->erased_by);
    return vv_sql_run(sql, "erase/lift") && vv_log_append(sql, &entry);
}
