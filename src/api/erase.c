/* varve_erase: one transaction, and then the files. */
#include "history/erase/erase.h"

#include <errno.h>
#include <unistd.h>

#include "command/aftermath.h"
#include "command/cache_path.h"
#include "command/report.h"
#include "history/store/table_scope.h"
#include "publish/snapshots/snapshots.h"

static VvOk check_request(const char *const *key, VvOptions options, VarveError *error) {
    static const char *const KNOWN[] = {"yes", "lift", "dry-run", NULL};
    if (!vv_options_check(options, KNOWN, error)) {
        return false;
    }
    if (key == NULL || key[0] == NULL) {
        vv_fail(error, VARVE_USAGE, "an erasure needs a key");
        return vv_hint(error, "give one value per key column");
    }
    for (const char *const *name = KNOWN; *name != NULL; name++) {
        if (vv_option_is_on(options, *name)) {
            return true;
        }
    }
    vv_fail(error, VARVE_USAGE, "an erasure removes the key's whole history, and cannot be undone");
    return vv_hint(error, "pass --yes to go ahead, or --dry-run to see what it would remove");
}

static VvOk erase_everywhere(const Varve *varve, VvSession *session, const VvErasure *erasure) {
    const VvTable *table = erasure->question->table;
    VarveError *error = erasure->question->sql.error;
    g_autoptr(GPtrArray) snapshots =
        vv_snapshots_before_erasure(session->engine, session->applied, table, error);
    return snapshots != NULL && vv_erase(erasure) &&
           vv_snapshots_after_erasure(session->engine, session->applied, snapshots, error) &&
           vv_after_write(varve, session,
                          &(VvWrite){.table = table->name, .ignores_model_file = true}, error);
}

static VvOk write_log_entry(const Varve *varve, VvSession *session, const VvQuestion *question,
                            VarveRows **report) {
    VarveError *error = question->sql.error;
    g_autoptr(VvLog) log = vv_log_read(session->engine, question->table->name, error);
    VvErasure erasure = {.question = question, .log = log};
    if (log == NULL || !vv_erasure_find(&erasure)) {
        return false;
    }
    const bool lifts = vv_option_is_on(question->options, "lift");
    if (!lifts && erasure.key_ids == 0) {
        vv_notify(vv_engine_monitor(session->engine), VARVE_NOTE, NULL,
                  "that key was erased before");
        return vv_report_add(report, session->engine, erasure.erased_by, error);
    }
    return (lifts ? vv_erasure_lift(&erasure) : erase_everywhere(varve, session, &erasure)) &&
           vv_report_add(report, session->engine, log->next_load, error);
}

static VvOk clean_files(Varve *varve, VvSession *session, const VvTable *table, VarveError *error) {
    g_autofree char *cache = vv_cache_path(varve, session->engine, table);
    bool is_gone = unlink(cache) == 0 || errno == ENOENT || errno == ENOTDIR ||
                   vv_fail(error, VARVE_FAILURE, "%s: %s", cache, g_strerror(errno));
    if (!is_gone || !vv_engine_scrub(session->engine, error)) {
        vv_error_prefix(error, "the key is out of the tables, but not yet out of the files");
        return vv_hint(error,
                       "run the same command again; it needs room for a copy of the warehouse");
    }
    if (!vv_engine_dialect(session->engine)->is_embedded) {
        vv_notify(&varve->monitor, VARVE_NOTE, "docs/erasure.md lists what its operator must do",
                  "the server's files and backups still hold the values");
    }
    return true;
}

static VvOk erase(Varve *varve, VvSession *session, const char *name, VvQuestion question,
                  VarveRows **report) {
    VarveError *error = question.sql.error;
    question.table = vv_session_stored_table(session, name, error);
    if (question.table == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_table_scope(session->engine, question.table);
    question.sql = (VvSql){session->engine, scope, error};
    const bool cleans = session->access == VV_WRITE && !vv_option_is_on(question.options, "lift");
    return vv_session_end(session, write_log_entry(varve, session, &question, report), error) &&
           (!cleans || clean_files(varve, session, question.table, error));
}

VarveStatus varve_erase(Varve *varve, const char *table, const char *const *key,
                        const char *const *options, VarveRows **report, VarveError *error) {
    VvAccess access = vv_option_is_on(options, "dry-run") ? VV_REHEARSE : VV_WRITE;
    g_autoptr(VvSession) session =
        check_request(key, options, error) ? vv_session_open(varve, access, error) : NULL;
    g_autoptr(VarveRows) rows = NULL;
    const VvQuestion question = {.sql.error = error, .options = options, .key = key};
    bool done = session != NULL && vv_session_begin(session, error) &&
                erase(varve, session, table, question, &rows);
    return vv_session_deliver(NULL, done ? g_steal_pointer(&rows) : NULL, report, error);
}
