/* Deletes the keys that were found, and lifts erasures. */
#include "history/erase/private.h"
#include "history/fill/fill.h"
#include "history/imported/imported.h"
#include "history/runs/runs.h"

VvOk vv_erasure_count(VvErasure *erasure) {
    for (guint place = 0; place < erasure->tables->len; place++) {
        VvErased *erased = vv_erased(erasure, place);
        erased->earliest_at = VV_NO_TIME;
        if (!vv_storage_exists(erased->table)) {
            continue;
        }
        g_autoptr(VvScope) scope = vv_erasure_scope(erasure, erased->table, place);
        g_autoptr(VarveRows) row =
            vv_sql_row(&(VvSql){erasure->sql.engine, scope, erasure->sql.error}, SQL(erase, count));
        if (row == NULL) {
            return false;
        }
        erased->keys = vv_rows_int(row, 0);
        erased->versions = vv_rows_int(row, 1);
        erased->rejected = vv_rows_int(row, 2);
        erased->earliest_at = vv_rows_time(row, 3);
    }
    return true;
}

static VvOk keep_counts(const VvSql *sql) {
    g_autofree char *versions = vv_sql_render(sql, SQL(erase, its_versions));
    return versions != NULL &&
           vv_sql_run(sql, SQL(erase, keep_counts, VV_SQL("versions", versions)));
}

static VvOk delete_rows(const VvSql *sql, const VvTable *table) {
    for (const char *const *part = VV_WORDS("versions", "rejects", "events", "spared");
         *part != NULL; part++) {
        const VvStorageName target = vv_storage_table(table, *part);
        if (!vv_sql_run(sql, SQL(erase, delete, VV_SQL("target", target.sql)))) {
            return false;
        }
    }
    return vv_fills_erase(sql) && vv_imported_ids_erase(sql, table);
}

/* An entity is named in the log anyway, and its deliveries speak for it even when empty. */
static VvOk forget_partition(const VvSql *sql, const VvTable *table) {
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    return partition->len == (table->entity_column != NULL ? 1 : 0) ||
           vv_sql_run(sql, SQL(erase, forget_partition));
}

static VvOk erase_keys(const VvErasure *erasure, guint place, int64_t load) {
    const VvErased *erased = vv_erased(erasure, place);
    g_autoptr(VvScope) scope = vv_erasure_scope(erasure, erased->table, place);
    const VvSql sql = {erasure->sql.engine, scope, erasure->sql.error};
    g_autofree char *fingerprint = vv_render_fingerprint(&sql, erased->secret, "_encoding");
    return fingerprint != NULL && keep_counts(&sql) && delete_rows(&sql, erased->table) &&
           forget_partition(&sql, erased->table) && vv_sql_run(&sql, SQL(erase, blank_key)) &&
           vv_sql_run(&sql,
                      SQL(erase, remember, VV_INT("load", load), VV_TEXT("secret", erased->secret),
                          VV_SQL("fingerprint", fingerprint)));
}

static VvOk erase_from(const VvErasure *erasure, guint place) {
    VvEngine *engine = erasure->sql.engine;
    VarveError *error = erasure->sql.error;
    VvErased *erased = vv_erased(erasure, place);
    g_autoptr(VvLog) log = vv_log_read(engine, erased->table->name, error);
    int64_t barred = 0;
    if (log == NULL || (erased->keys > 0 && !erase_keys(erasure, place, log->next_load)) ||
        !vv_erasure_bar_references(erasure, place, log->next_load, &barred)) {
        return false;
    }
    if (erased->keys + barred == 0) {
        return true;
    }
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "erase";
    entry.earliest_at = erased->earliest_at;
    entry.rows = erased->versions;
    entry.rejected = erased->rejected;
    erased->load = entry.load;
    return vv_runs_forget_messages(engine, erased->table->name, VV_NO_TIME, error) &&
           vv_log_append_for(engine, erased->table->name, &entry, error);
}

VvOk vv_erase(VvErasure *erasure) {
    const VvSql *sql = &erasure->sql;
    bool done = vv_catalogue_ensure(sql->engine, "erased_keys", sql->error) &&
                vv_catalogue_ensure(sql->engine, "erased_counts", sql->error);
    for (guint place = 0; done && place < erasure->tables->len; place++) {
        done = erase_from(erasure, place);
    }
    return done;
}

/* `row` is one of erase/lifted. */
static VvOk log_lift(const VvSql *sql, const VarveRows *row, GArray *loads) {
    const char *table_name = varve_rows_text(row, 0, NULL);
    g_autoptr(VvLog) log = vv_log_read(sql->engine, table_name, sql->error);
    if (log == NULL) {
        return false;
    }
    g_autoptr(GString) flags = g_string_new("");
    vv_flags_append(flags, "leaves", varve_rows_text(row, 2, NULL));
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "lift";
    entry.flags = vv_rows_int(row, 2) > 0 ? flags->str : NULL;
    g_array_append_val(loads, entry.load);
    return vv_log_append_for(sql->engine, table_name, &entry, sql->error);
}

VvOk vv_erasure_lift(const VvErasure *erasure, GArray *loads) {
    const VvSql *sql = &erasure->sql;
    const VvErased *erased = vv_erased(erasure, 0);
    if (erasure->erased_by == 0) {
        vv_fail(sql->error, VARVE_USAGE, "that key of %s is not erased", erased->table->name);
        return vv_hint(sql->error, "to erase it, pass --yes in place of --lift");
    }
    bool has_references = false;
    g_autofree char *fingerprint = vv_render_fingerprint(sql, erased->secret, "_encoding");
    if (fingerprint == NULL ||
        !vv_catalogue_has(sql->engine, "erased_references", &has_references, sql->error)) {
        return false;
    }
    vv_scope_sql(sql->scope, "fingerprint", fingerprint);
    g_autoptr(VarveRows) lifted =
        vv_sql_all(sql, SQL(erase, lifted, VV_FLAG("has_references", has_references)));
    bool done = lifted != NULL && vv_sql_run(sql, SQL(erase, lift)) &&
                (!has_references || vv_sql_run(sql, SQL(erase, lift_references)));
    while (done && vv_rows_next(lifted, sql->error)) {
        done = log_lift(sql, lifted, loads);
    }
    return done;
}
