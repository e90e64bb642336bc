#include "history/erase/erase.h"

#include <openssl/rand.h>

#include "history/runs/runs.h"
#include "model/model.h"

enum { SECRET_BYTES = 24 };

static char *new_secret(VarveError *error) {
    unsigned char bytes[SECRET_BYTES];
    if (RAND_bytes(bytes, sizeof bytes) != 1) {
        vv_fail(error, VARVE_FAILURE, "the system gives no random numbers");
        return NULL;
    }
    return g_base64_encode(bytes, sizeof bytes);
}

static char *read_secret(const VvSql *sql) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, SQL(erase, secret));
    if (row != NULL && varve_rows_text(row, 0, NULL) == NULL) {
        vv_fail(sql->error, VARVE_FAILURE,
                "varve_meta.erased_keys lacks the keys that the log has");
        vv_hint(sql->error, "restore that table from a backup");
    }
    return row != NULL ? g_strdup(varve_rows_text(row, 0, NULL)) : NULL;
}

/* An expression over the key's columns. It is SHA-256, whatever the table's own hash. */
static char *render_fingerprint(const VvSql *sql, const char *secret) {
    g_autofree char *encoding =
        secret != NULL ? vv_sql_render(sql, SQL(erase, keyed_text, VV_TEXT("secret", secret)))
                       : NULL;
    if (encoding == NULL) {
        return NULL;
    }
    return vv_sql_render(sql, SQL(hash, digest, VV_SQL("encoding", encoding),
                                  VV_FLAG("sha256", true), VV_FLAG("sha256_128", false),
                                  VV_FLAG("sha512", false), VV_FLAG("md5", false)));
}

static VvOk move_erased_rows(const VvSql *sql, int64_t *count) {
    g_autofree char *secret = read_secret(sql);
    g_autofree char *fingerprint = render_fingerprint(sql, secret);
    return fingerprint != NULL &&
           vv_sql_make(sql, SQL(erase, suppressed, VV_SQL("fingerprint", fingerprint)), count) &&
           (*count == 0 || vv_sql_run(sql, SQL(erase, suppress)));
}

VvOk vv_suppress(const VvSql *sql, const VvLog *log, int64_t *count) {
    *count = 0;
    const bool done = log->erased_keys == 0 || move_erased_rows(sql, count);
    vv_scope_flag(sql->scope, "has_suppressed", *count > 0);
    return done;
}

/* The first erasure gets a new secret. */
static char *render_wanted(const VvSql *sql, const VvLog *log) {
    g_autofree char *secret = log->erased_keys > 0 ? read_secret(sql) : new_secret(sql->error);
    g_autofree char *fingerprint = render_fingerprint(sql, secret);
    if (fingerprint == NULL) {
        return NULL;
    }
    return vv_sql_render(
        sql, SQL(erase, wanted, VV_TEXT("secret", secret), VV_SQL("fingerprint", fingerprint)));
}

static bool is_found(const VvErasure *erasure) {
    return erasure->key_ids > 0 || erasure->erased_by != 0;
}

static VvOk list_ids(VvErasure *erasure, const VvSql *sql, VvStatement query) {
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, query);
    while (vv_rows_next(rows, sql->error)) {
        vv_scope_int(vv_scope_item(erasure->question->sql.scope, "key_ids"), "key_id",
                     vv_rows_int(rows, 0));
        erasure->key_ids++;
    }
    return vv_rows_ok(rows);
}

/* The first form of the table that knows the key gives its fingerprint, as `wanted`. */
static VvOk look_up(VvErasure *erasure, const VvSql *sql, VvStatement query) {
    if (is_found(erasure)) {
        return list_ids(erasure, sql, query);
    }
    const VvSql *own = &erasure->question->sql;
    g_autofree char *wanted = render_wanted(sql, erasure->log);
    const bool done =
        wanted != NULL && list_ids(erasure, sql, query) &&
        (erasure->log->erased_keys == 0 ||
         vv_sql_int(own, SQL(erase, find_erasure, VV_SQL("wanted", wanted)), &erasure->erased_by));
    if (done && is_found(erasure)) {
        vv_scope_sql(own->scope, "wanted", wanted);
    }
    return done;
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
    return blank != NULL &&
           look_up(erasure, &question.sql, SQL(erase, find_lost_key, VV_SQL("blank_ids", blank)));
}

VvOk vv_erasure_find(VvErasure *erasure) {
    VvQuestion question = *erasure->question;
    const VvSql *sql = &erasure->question->sql;
    const GPtrArray *former = question.table->former;
    VarveError unfit = {0};
    question.sql.error = &unfit;
    vv_scope_list(sql->scope, "key_ids");
    const bool fits = vv_ask_scope_key(&question);
    bool done = !fits || look_up(erasure, sql, SQL(erase, find_key));
    int64_t until = 0;
    for (guint i = 0; done && i < former->len; i++) {
        const VvColumn *column = former->pdata[i];
        done = column->until_load == until || look_up_lost(erasure, column->until_load - 1);
        until = column->until_load;
    }
    if (!done || is_found(erasure)) {
        return done;
    }
    if (!fits) {
        *sql->error = unfit;
        return false;
    }
    vv_fail(sql->error, VARVE_USAGE, "table %s has no such key, and never had",
            question.table->name);
    return vv_hint(sql->error,
                   "keys compare exactly; `varve show %s --search TEXT` finds the spelling",
                   question.table->name);
}

static VvOk create_registry(const VvSql *sql) {
    return vv_catalogue_ensure(sql->engine, "erased_keys", sql->error) &&
           vv_catalogue_ensure(sql->engine, "erased_counts", sql->error);
}

static VvOk keep_counts(const VvSql *sql) {
    g_autofree char *versions = vv_sql_render(sql, SQL(erase, its_versions));
    return versions != NULL &&
           vv_sql_run(sql, SQL(erase, keep_counts, VV_SQL("versions", versions)));
}

static VvOk delete_from(const VvQuestion *question, const char *part, int64_t *count) {
    const VvStorageName target = vv_storage_table(question->table, part);
    return vv_sql_run_counted(&question->sql, SQL(erase, delete, VV_SQL("target", target.sql)),
                              count);
}

/* An entity is named in the log anyway, and its deliveries speak for it even when empty. */
static VvOk forget_partition(const VvQuestion *question) {
    const VvTable *table = question->table;
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    return partition->len == (table->entity_column != NULL ? 1 : 0) ||
           vv_sql_run(&question->sql, SQL(erase, forget_partition));
}

VvOk vv_erase(const VvErasure *erasure) {
    const VvQuestion *question = erasure->question;
    const VvSql *sql = &question->sql;
    VvLogEntry entry = vv_log_start_entry(erasure->log);
    entry.mode = "erase";
    return create_registry(sql) && keep_counts(sql) &&
           delete_from(question, "versions", &entry.rows) &&
           delete_from(question, "rejects", &entry.rejected) &&
           delete_from(question, "events", NULL) && delete_from(question, "spared", NULL) &&
           forget_partition(question) && vv_sql_run(sql, SQL(erase, blank_key)) &&
           vv_sql_run(sql, SQL(erase, remember, VV_INT("load", entry.load))) &&
           vv_runs_forget_messages(sql->engine, question->table->name, sql->error) &&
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
    return vv_sql_run(sql, SQL(erase, lift, VV_INT("erasure", erasure->erased_by))) &&
           vv_log_append(sql, &entry);
}
