/* A derived table. */
#include "base/text.h"
#include "command/derive/derive.h"
#include "command/sync/kinds.h"
#include "model/lineage/lineage.h"
#include "publish/views/views.h"

/* Whether the last word of a sync on it was a refusal or a failure. */
static VvOk was_troubled(const VvJob *job, const char *name, bool *was, VarveError *error) {
    VvEngine *engine = job->ledger->session->engine;
    *was = false;
    return !job->has_runs || vv_runs_ended_in_trouble(engine, name, was, error);
}

/* A dry run has rolled each source's loads back by now. */
static void note_unseen_loads(const VvLedger *ledger, const VvModel *names, const char *name) {
    g_autoptr(GPtrArray) loaded = vv_strings_new();
    for (guint i = 0; ledger->session->access != VV_WRITE && i < ledger->loaded->len; i++) {
        const VvTable *table = vv_model_table(names, ledger->loaded->pdata[i]);
        if (table != NULL && table->derived == NULL) {
            vv_names_add(loaded, table->name);
        }
    }
    g_autoptr(GPtrArray) reached = loaded->len > 0 ? vv_lineage_downstream(names, loaded) : NULL;
    if (reached != NULL && g_ptr_array_find(reached, vv_model_table(names, name), NULL)) {
        vv_notify(&ledger->session->varve->monitor, VARVE_NOTE, NULL,
                  "%s would follow these loads too, which a dry run does not work out", name);
    }
}

static VvOk derive(const VvJob *job, const VvModel *names, const char *name, GArray *loads,
                   VarveError *error) {
    VvSession *session = job->ledger->session;
    bool ends_trouble = false;
    note_unseen_loads(job->ledger, names, name);
    if (!vv_derive(session, names,
                   vv_session_next_table(session, name, VV_FOR_DERIVATION, NULL, error), loads,
                   error) ||
        (loads->len == 0 && !was_troubled(job, name, &ends_trouble, error))) {
        return false;
    }
    for (guint i = 0; i < loads->len; i++) {
        vv_ledger_note_load(job->ledger, (VvRun){.table = name},
                            &(VvLoadOutcome){.load = g_array_index(loads, int64_t, i)});
    }
    if (ends_trouble) {
        vv_ledger_note(job->ledger, (VvRun){.table = name, .outcome = VV_LISTED});
    }
    return loads->len == 0 || vv_ledger_commit(job->ledger, error);
}

/* It holds the whole warehouse, so that no input changes meanwhile. A dry run keeps its transaction
 * for the tables that read this one. */
void vv_sync_derived(const VvJob *job, const VvTable *described) {
    VvLedger *ledger = job->ledger;
    VvSession *session = ledger->session;
    VarveError error = {0};
    vv_job_progress(job, 0, described->name);
    const VvTable *applied = vv_ledger_begin(ledger, NULL, &error)
                                 ? vv_model_table(session->applied, described->name)
                                 : NULL;
    g_autofree char *name = g_strdup((applied != NULL ? applied : described)->name);
    g_autoptr(VvModel) names =
        ledger->is_open ? vv_lineage_overlay(session->applied, session->wanted) : NULL;
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (names == NULL || !derive(job, names, name, loads, &error)) {
        error.status = error.status == VARVE_USAGE ? VARVE_REFUSED : error.status;
        vv_ledger_fail(ledger, (VvRun){.table = name}, &error);
    } else if (session->access == VV_WRITE) {
        if (loads->len > 0) {
            vv_checks_warn(session->engine, vv_model_table(session->applied, name));
        }
        vv_ledger_abandon(ledger);
    }
}
