#include "command/erase/erase.h"

#include <errno.h>
#include <unistd.h>

#include "history/erase/erase.h"
#include "history/store/store.h"
#include "publish/snapshots/snapshots.h"

static VvOk erase_everywhere(VvSession *session, const VvErasure *erasure) {
    const VvTable *table = erasure->question->table;
    VarveError *error = erasure->question->sql.error;
    g_autoptr(GPtrArray) snapshots =
        vv_snapshots_before_erasure(session->engine, session->applied, table, error);
    return snapshots != NULL && vv_erase(erasure) &&
           vv_snapshots_after_erasure(session->engine, session->applied, snapshots, error) &&
           vv_after_write(session,
                          &(VvWrite){.tables = VV_WORDS(table->name), .ignores_model_file = true},
                          error);
}

static VvOk write_log_entry(VvSession *session, const VvQuestion *question) {
    VarveError *error = question->sql.error;
    g_autoptr(VvLog) log = vv_log_read(session->engine, question->table->name, error);
    VvErasure erasure = {.question = question, .log = log};
    if (log == NULL || !vv_erasure_find(&erasure)) {
        return false;
    }
    const bool lifts = vv_option_flag(question->options, VV_OPT_LIFT);
    if (!lifts && erasure.key_ids == 0) {
        vv_notify(vv_engine_monitor(session->engine), VARVE_NOTE, NULL,
                  "that key was erased before");
        return vv_session_report(session, erasure.erased_by, error);
    }
    return (lifts ? vv_erasure_lift(&erasure) : erase_everywhere(session, &erasure)) &&
           vv_session_report(session, log->next_load, error);
}

static VvOk clean_files(VvSession *session, const VvTable *table, VarveError *error) {
    g_autofree char *cache = vv_session_cache_path(session, table);
    bool is_gone = unlink(cache) == 0 || errno == ENOENT || errno == ENOTDIR ||
                   vv_fail(error, VARVE_FAILURE, "%s: %s", cache, g_strerror(errno));
    if (!is_gone || !vv_engine_scrub(session->engine, error)) {
        vv_error_prefix(error, "the key is out of the tables, but not yet out of the files");
        return vv_hint(error,
                       "run the same command again; it needs room for a copy of the warehouse");
    }
    if (!vv_engine_dialect(session->engine)->is_embedded) {
        vv_notify(&session->varve->monitor, VARVE_NOTE,
                  "docs/erasure.md lists what its operator must do",
                  "the server's files and backups still hold the values");
    }
    return true;
}

VarveRows *vv_command_erase(Varve *varve, const char *name, const char *const *key,
                            VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    const VvTable *table = session != NULL ? vv_session_stored_table(session, name, error) : NULL;
    if (table == NULL) {
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_table_scope(session->engine, table);
    const VvQuestion question = {{session->engine, scope, error}, table, options, key};
    const bool cleans = session->access == VV_WRITE && !vv_option_flag(options, VV_OPT_LIFT);
    const bool done = vv_session_end(session, write_log_entry(session, &question), error) &&
                      (!cleans || clean_files(session, table, error));
    return done ? g_steal_pointer(&session->report) : NULL;
}
