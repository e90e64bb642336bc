#include "history/erase/erase.h"

#include "history/erase/suppress.h"
#include "history/store/retype.h"
#include "history/store/table_scope.h"
#include "model/former.h"

static bool is_found(const VvErasure *erasure) {
    return erasure->key_ids > 0 || erasure->erased_by != 0;
}

static VvOk list_ids(VvErasure *erasure, const VvSql *sql, VvStatement query) {
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, query);
    while (rows != NULL && varve_rows_next(rows, sql->error)) {
        vv_scope_int(vv_scope_item(erasure->question->sql.scope, "key_ids"), "key_id",
                     vv_rows_int(rows, 0));
        erasure->key_ids++;
    }
    return sql->error->status == VARVE_OK;
}

/* The first form of the table that knows the key gives its fingerprint. */
static VvOk look_up(VvErasure *erasure, const VvSql *sql, VvStatement query) {
    if (is_found(erasure)) {
        return list_ids(erasure, sql, query);
    }
    g_autofree char *wanted =
        vv_define_fingerprint(sql, erasure->log) ? vv_sql_render(sql, SQL(erase, wanted)) : NULL;
    if (wanted == NULL) {
        return false;
    }
    const VvSql *own = &erasure->question->sql;
    vv_scope_sql(own->scope, "wanted", wanted);
    return list_ids(erasure, sql, query) &&
           (erasure->log->erased_keys == 0 ||
            vv_sql_int(own, SQL(erase, find_erasure), &erasure->erased_by));
}

/* A key that the present columns cannot hold is only left in the rows of withdrawn loads. */
static VvOk look_up_lost(VvErasure *erasure, int64_t known_at) {
    VvQuestion question = *erasure->question;
    g_autoptr(VvTable) table = vv_table_as_known(question.table, known_at, known_at);
    g_autoptr(VvScope) scope = vv_table_scope(question.sql.engine, table);
    VarveError unfit = {0};
    question.table = table;
    question.sql = (VvSql){question.sql.engine, scope, &unfit};
    if (!vv_ask_scope_key(&question)) {
        return true;
    }
    const VvSql *own = &erasure->question->sql;
    g_autofree char *blank = vv_sql_render(own, SQL(erase, blank_ids));
    question.sql.error = own->error;
    vv_scope_sql(scope, "blank_ids", blank != NULL ? blank : "");
    return blank != NULL && look_up(erasure, &question.sql, SQL(erase, find_lost_key));
}

VvOk vv_erasure_find(VvErasure *erasure) {
    VvQuestion question = *erasure->question;
    const VvSql *sql = &erasure->question->sql;
    const GPtrArray *former = question.table->former;
    VarveError unfit = {0};
    question.sql.error = &unfit;
    vv_scope_list(sql->scope, "key_ids");
    bool done = !vv_ask_scope_key(&question) || look_up(erasure, sql, SQL(erase, find_key));
    int64_t until = 0;
    for (guint i = 0; done && i < former->len; i++) {
        const VvColumn *column = former->pdata[i];
        done = column->until_load == until || look_up_lost(erasure, column->until_load - 1);
        until = column->until_load;
    }
    if (!done || is_found(erasure)) {
        return done;
    }
    if (unfit.status != VARVE_OK) {
        *sql->error = unfit;
        return false;
    }
    vv_fail(sql->error, VARVE_USAGE, "table %s has no such key, and never had",
            question.table->name);
    return vv_hint(sql->error,
                   "keys compare exactly; `varve show %s --search TEXT` finds the spelling",
                   question.table->name);
}

/* Most warehouses never need them. */
static VvOk create_registry(const VvSql *sql) {
    int64_t earlier = 0;
    return vv_sql_int(sql, SQL(erase, count_earlier), &earlier) &&
           (earlier > 0 || (vv_sql_run(sql, SQL(erase, create_keys)) &&
                            vv_sql_run(sql, SQL(erase, create_counts))));
}

static VvOk keep_counts(const VvSql *outer) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    const VvSql sql = {outer->engine, scope, outer->error};
    return vv_sql_define(&sql, "versions", SQL(erase, its_versions)) &&
           vv_sql_run(&sql, SQL(erase, keep_counts));
}

static VvOk delete_from(const VvSql *sql, const char *part, int64_t *count) {
    return vv_storage_aim(sql, part) && vv_sql_run_counted(sql, SQL(erase, delete), count);
}

/* An entity is named in the log anyway, and its deliveries speak for it even when empty. */
static VvOk forget_partition(const VvQuestion *question) {
    const VvTable *table = question->table;
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    return partition->len == (table->entity_column != NULL ? 1 : 0) ||
           vv_sql_run(&question->sql, SQL(erase, forget_partition));
}

VvOk vv_erase(const VvErasure *erasure) {
    const VvSql *sql = &erasure->question->sql;
    VvLogEntry entry = vv_log_start_entry(erasure->log);
    entry.mode = "erase";
    vv_scope_int(sql->scope, "load", entry.load);
    return create_registry(sql) && keep_counts(sql) && delete_from(sql, "versions", &entry.rows) &&
           delete_from(sql, "rejects", &entry.rejected) && delete_from(sql, "events", NULL) &&
           delete_from(sql, "spared", NULL) && forget_partition(erasure->question) &&
           vv_sql_run(sql, SQL(erase, blank_key)) && vv_sql_run(sql, SQL(erase, remember)) &&
           vv_log_append(sql, &entry);
}

VvOk vv_erasure_lift(const VvErasure *erasure) {
    const VvSql *sql = &erasure->question->sql;
    if (erasure->erased_by == 0) {
        vv_fail(sql->error, VARVE_USAGE, "that key of %s is not erased",
                erasure->question->table->name);
        return vv_hint(sql->error, "to erase it, pass --yes in place of --lift");
    }
    VvLogEntry entry = vv_log_start_entry(erasure->log);
    entry.mode = "lift";
    vv_scope_int(sql->scope, "erasure", erasure->erased_by);
    return vv_sql_run(sql, SQL(erase, lift)) && vv_log_append(sql, &entry);
}
