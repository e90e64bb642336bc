#include "history/runs/runs.h"

#include "base/options.h"
#include "history/store/store.h"

/* By VvOutcome. Part of the stored format. */
static const char *const OUTCOMES[] = {"loaded", "known",  "refused", "failed", "dismissed",
                                       "seen",   "listed", "idle",    NULL};

const char *vv_outcome_name(VvOutcome outcome) {
    return OUTCOMES[outcome];
}

/* By its name too, since the files of two days may be equal. */
static bool had_file(const VvLogEntry *entry, const VvRun *run) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(entry);
    g_autofree char *name = g_path_get_basename(run->file);
    bool had = false;
    for (guint i = 0; run->digest != NULL && i < parts->len; i++) {
        const VvLoggedPart *part = parts->pdata[i];
        g_autofree char *own = part->name != NULL ? g_path_get_basename(part->name) : NULL;
        had = had || (g_strcmp0(own, name) == 0 && g_strcmp0(part->text, run->digest) == 0);
    }
    return had;
}

bool vv_run_is_mended(const VvRun *run, const VvLog *log) {
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->loaded_at > run->recorded_at && vv_entry_has_say(entry) &&
            ((entry->delivered_at == run->delivered_at && entry->entity == NULL) ||
             had_file(entry, run))) {
            return true;
        }
    }
    return false;
}

VvOk vv_runs_exist(VvEngine *engine, bool *exist, VarveError *error) {
    return vv_catalogue_has(engine, "runs", exist, error);
}

/* A message may quote a path, which need not be UTF-8. */
static void bind_message(VvScope *scope, const char *key, const char *text) {
    g_autofree char *valid = text != NULL && *text != '\0' ? g_utf8_make_valid(text, -1) : NULL;
    vv_scope_text(scope, key, valid);
}

VvOk vv_runs_append(VvEngine *engine, VvTime started_at, const VvRun *run, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_time(scope, "started_at", started_at);
    vv_scope_time(scope, "now", vv_time_now());
    vv_scope_text(scope, "source", run->source);
    vv_scope_text(scope, "table_name", run->table);
    vv_scope_text(scope, "file", run->file);
    vv_scope_text(scope, "outcome", OUTCOMES[run->outcome]);
    vv_scope_id(scope, "load", run->load);
    vv_scope_time(scope, "delivered_at", run->delivered_at != 0 ? run->delivered_at : VV_NO_TIME);
    bind_message(scope, "message", run->message);
    bind_message(scope, "hint", run->hint);
    vv_scope_text(scope, "stamp", run->stamp);
    vv_scope_flag(scope, "is_settled", run->is_settled);
    vv_scope_text(scope, "digest", run->digest);
    vv_scope_text(scope, "terms", run->terms);
    return vv_engine_take_turn(engine, error) &&
           vv_sql_run(&(VvSql){engine, scope, error}, SQL(runs, append));
}

VvOk vv_runs_last_came_from(VvEngine *engine, const VvRun *run, bool *came, VarveError *error) {
    int64_t count = 0;
    const bool done = vv_sql_int(&(VvSql){engine, NULL, error},
                                 SQL(runs, last_came_from, VV_TEXT("table_name", run->table),
                                     VV_TEXT("source", run->source), VV_TEXT("origin", run->terms)),
                                 &count);
    *came = count > 0;
    return done;
}

VvOk vv_runs_ended_in_trouble(VvEngine *engine, const char *table, bool *has, VarveError *error) {
    int64_t count = 0;
    const bool done = vv_sql_int(&(VvSql){engine, NULL, error},
                                 SQL(runs, ended_in_trouble, VV_TEXT("table_name", table)), &count);
    *has = count > 0;
    return done;
}

VvOk vv_runs_forget_messages(VvEngine *engine, const char *table, VvTime before,
                             VarveError *error) {
    bool exist = false;
    return vv_runs_exist(engine, &exist, error) &&
           (!exist ||
            vv_sql_run(&(VvSql){engine, NULL, error},
                       SQL(runs, forget_messages, VV_TEXT("table_name", table),
                           VV_FLAG("prunes", before != VV_NO_TIME), VV_TIME("before", before))));
}

VarveRows *vv_runs_list_syncs(VvEngine *engine, int64_t count, VarveError *error) {
    bool exist = false;
    return vv_runs_exist(engine, &exist, error)
               ? vv_sql_all(&(VvSql){engine, NULL, error},
                            SQL(runs, syncs, VV_FLAG("exist", exist),
                                VV_INT("count", MIN(count, G_MAXINT32))))
               : NULL;
}

/* In the order of runs/columns. */
static VvRun read_run(const VarveRows *rows, GStringChunk *texts) {
    VvRun run = {0};
    size_t column = 0;
    run.entry = vv_rows_int(rows, column++);
    run.load = vv_rows_int(rows, column++);
    run.recorded_at = vv_rows_time(rows, column++);
    run.delivered_at = vv_rows_time(rows, column++);
    run.is_settled = vv_rows_flag(rows, column++);
    const int outcome = vv_choice_find(OUTCOMES, varve_rows_text(rows, column++, NULL));
    run.outcome = outcome >= 0 ? (VvOutcome)outcome : VV_FAILED;
    const char **members[] = {&run.source, &run.table, &run.file,   &run.message,
                              &run.hint,   &run.stamp, &run.digest, &run.terms};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const char *text = varve_rows_text(rows, column++, NULL);
        *members[i] = text != NULL ? g_string_chunk_insert(texts, text) : NULL;
    }
    return run;
}

static GArray *read_runs(const VvSql *sql, VvStatement query, GStringChunk *texts) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(VvRun));
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, query);
    while (vv_rows_next(rows, sql->error)) {
        const VvRun run = read_run(rows, texts);
        g_array_append_val(runs, run);
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&runs) : NULL;
}

GArray *vv_runs_of_table(VvEngine *engine, const char *table, int64_t after, GStringChunk *texts,
                         VarveError *error) {
    return read_runs(&(VvSql){engine, NULL, error},
                     SQL(runs, of_table, VV_TEXT("table_name", table), VV_INT("after", after)),
                     texts);
}

static VvOk drop_mended(VvEngine *engine, GArray *runs, VarveError *error) {
    g_autoptr(GHashTable) logs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)vv_log_free);
    for (guint i = runs->len; i-- > 0;) {
        const VvRun *run = &g_array_index(runs, VvRun, i);
        if (run->file == NULL) {
            continue;
        }
        if (!g_hash_table_contains(logs, run->table)) {
            g_hash_table_insert(logs, (char *)run->table, vv_log_read(engine, run->table, error));
        }
        const VvLog *log = g_hash_table_lookup(logs, run->table);
        if (log == NULL) {
            return false;
        }
        if (vv_run_is_mended(run, log)) {
            g_array_remove_index(runs, i);
        }
    }
    return true;
}

GArray *vv_runs_standing(VvEngine *engine, GStringChunk *texts, VarveError *error) {
    bool exist = false;
    if (!vv_runs_exist(engine, &exist, error)) {
        return NULL;
    }
    g_autoptr(GArray) runs =
        exist ? read_runs(&(VvSql){engine, NULL, error}, SQL(runs, standing), texts)
              : g_array_new(FALSE, FALSE, sizeof(VvRun));
    return runs != NULL && drop_mended(engine, runs, error) ? g_steal_pointer(&runs) : NULL;
}
