/* Chooses the jobs that the names ask for, readies the warehouse, and runs each job. */
#include "command/sync/sync.h"

#include "base/text.h"
#include "command/sync/capture/capture.h"
#include "command/sync/kinds.h"
#include "history/store/store.h"
#include "model/lineage/lineage.h"
#include "model/settings/settings.h"

/* What a transaction holds that only keeps the records. No table can have this lock's name. */
#define RECORDS ""

typedef struct {
    VvJob job;
    GPtrArray *names; /* empty for all */
    GPtrArray *sources, *tables;
    GPtrArray *picks; /* names that can only be tables of a source */
    GPtrArray *unmet; /* those of them that no source has shown yet */
} Sync;

static bool is_synced(const VvTable *table) {
    return vv_table_has_own_source(table) || table->derived != NULL;
}

static bool is_asked(const Sync *sync, const char *name) {
    return sync->names->len == 0 || vv_names_find(sync->names, name) >= 0;
}

/* Before its first sync, any source may turn out to have the table. */
static bool may_have_pick(const Sync *sync, const VvDatabaseSource *source) {
    for (guint i = 0; i < sync->picks->len; i++) {
        const VvTable *applied =
            vv_model_table(sync->job.ledger->session->applied, sync->picks->pdata[i]);
        const VvDatabaseSource *known =
            applied != NULL ? vv_model_source(sync->job.model, applied->brought_by) : NULL;
        if (known == NULL || known == source) {
            return true;
        }
    }
    return false;
}

static bool refuse_name(const Sync *sync, const char *name, VarveError *error) {
    const VvModel *model = sync->job.model;
    const VvModel *applied = sync->job.ledger->session->applied;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < model->sources->len; i++) {
        g_ptr_array_add(known, ((const VvDatabaseSource *)model->sources->pdata[i])->name);
    }
    for (guint i = 0; applied != NULL && i < model->tables->len + applied->tables->len; i++) {
        const VvTable *table = i < model->tables->len
                                   ? model->tables->pdata[i]
                                   : applied->tables->pdata[i - model->tables->len];
        if (vv_name_equal(table->name, name)) {
            vv_fail(error, VARVE_USAGE, "table %s has no source", table->name);
            return vv_hint(error,
                           "give it one in varve.yml, as in source: {files: \"drop/*.csv\"}");
        }
        g_ptr_array_add(known, table->name);
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    const char *nearest = vv_nearest(name, (const char *const *)known->pdata);
    vv_fail(error, VARVE_USAGE, "no source or table is called %s", shown);
    return nearest != NULL ? vv_hint(error, "did you mean %s?", nearest)
                           : vv_hint(error, "without a name, sync takes them all");
}

static VvOk sort_names(Sync *sync, VarveError *error) {
    const VvModel *model = sync->job.model;
    for (guint i = 0; i < sync->names->len; i++) {
        char *name = sync->names->pdata[i];
        const VvTable *table = vv_model_table(model, name);
        if (table != NULL && table->retired) {
            vv_notify(&sync->job.ledger->session->varve->monitor, VARVE_NOTE, NULL,
                      "%s is retired, and is left alone", table->name);
        } else if (vv_model_source(model, name) == NULL && (table == NULL || !is_synced(table))) {
            g_ptr_array_add(sync->picks, name);
        }
    }
    if (vv_option_is_given(sync->job.options, VV_OPT_DISMISS)) {
        g_ptr_array_set_size(sync->picks, 0); /* such a table has lost its files since */
    }
    return sync->picks->len == 0 || model->sources->len > 0 ||
           refuse_name(sync, sync->picks->pdata[0], error);
}

static VvOk check_followed(const Sync *sync, VarveError *error) {
    for (guint i = 0; i < sync->sources->len; i++) {
        if (((const VvDatabaseSource *)sync->sources->pdata[i])->follows_log) {
            return true;
        }
    }
    vv_fail(error, VARVE_USAGE, "--follow needs a source with `capture: log`");
    return vv_hint(error, "give a PostgreSQL source that setting; for others, run `varve sync` "
                          "from a scheduler");
}

/* They come last, each after those that it reads. One in a cycle is left to be refused. */
static void choose_derived(const Sync *sync) {
    const VvModel *model = sync->job.model;
    for (guint i = 0; i < model->tables->len; i++) {
        VvTable *table = model->tables->pdata[i];
        if (is_asked(sync, table->name) && !table->retired &&
            !vv_lineage_add(model, table, sync->tables, &(VarveError){0})) {
            g_ptr_array_add(sync->tables, table);
        }
    }
    for (guint i = sync->tables->len; i-- > 0;) {
        if (((const VvTable *)sync->tables->pdata[i])->retired) {
            g_ptr_array_remove_index(sync->tables, i);
        }
    }
}

static VvOk choose_jobs(Sync *sync, VarveError *error) {
    const VvModel *model = sync->job.model;
    if (!sort_names(sync, error)) {
        return false;
    }
    bool has_any = model->sources->len > 0 || sync->names->len > 0;
    for (guint i = 0; i < model->sources->len; i++) {
        VvDatabaseSource *source = model->sources->pdata[i];
        if (is_asked(sync, source->name) || may_have_pick(sync, source)) {
            g_ptr_array_add(sync->sources, source);
        }
    }
    for (guint i = 0; i < model->tables->len; i++) {
        VvTable *table = model->tables->pdata[i];
        has_any |= is_synced(table);
        if (vv_table_has_own_source(table) && !table->retired && is_asked(sync, table->name)) {
            g_ptr_array_add(sync->tables, table);
        }
    }
    choose_derived(sync);
    sync->job.count = sync->sources->len + sync->tables->len;
    g_ptr_array_extend(sync->unmet, sync->picks, NULL, NULL);
    if (has_any) {
        return sync->job.captures == NULL || check_followed(sync, error);
    }
    vv_fail(error, VARVE_USAGE, "there is nothing to sync: the model has no source");
    return vv_hint(error, "`varve init URL` writes a varve.yml for a database; for files, give a "
                          "table `source: {files: \"drop/*.csv\", at: name}`");
}

/* Under the turn, since another first sync may be about to make the table too. */
static VvOk create_runs(VvEngine *engine, VarveError *error) {
    return vv_engine_take_turn(engine, error) && vv_catalogue_ensure(engine, "runs", error);
}

/* Commits only if there is something to write. */
static VvOk prepare(Sync *sync, VarveError *error) {
    VvLedger *ledger = sync->job.ledger;
    VvSession *session = ledger->session;
    bool has_runs = false;
    bool has_new_sources = false;
    if (!vv_runs_exist(session->engine, &has_runs, error)) {
        return false;
    }
    sync->job.has_runs = has_runs || session->access == VV_WRITE;
    const bool done = session->access != VV_WRITE ||
                      ((has_runs || create_runs(session->engine, error)) &&
                       vv_save_sources(session, NULL, &has_new_sources, error) &&
                       ((has_runs && !has_new_sources && ledger->notes->len == 0) ||
                        vv_ledger_commit(ledger, error)));
    ledger->has_recorded = vv_option_is_given(sync->job.options, VV_OPT_DISMISS);
    vv_ledger_abandon(ledger);
    return done;
}

static void run_jobs(Sync *sync) {
    VvJob *job = &sync->job;
    for (; job->place < job->count && !vv_ledger_is_interrupted(job->ledger); job->place++) {
        if (job->place < sync->sources->len) {
            const VvDatabaseSource *source = sync->sources->pdata[job->place];
            vv_sync_database(job, source, is_asked(sync, source->name) ? NULL : sync->picks,
                             sync->unmet);
            continue;
        }
        const VvTable *table = sync->tables->pdata[job->place - sync->sources->len];
        if (table->derived != NULL) {
            vv_sync_derived(job, table);
        } else if (table->source.files != NULL) {
            vv_sync_files(job, table, sync->names->len > 0);
        } else {
            vv_sync_query(job, table);
        }
    }
    vv_series_end(&job->ledger->session->varve->monitor);
}

static VvOk run(Sync *sync, VarveError *error) {
    VvLedger *ledger = sync->job.ledger;
    const char *released = vv_option_text(sync->job.options, VV_OPT_RELEASE);
    if (released != NULL) {
        return vv_capture_release(&sync->job, released, error) && vv_ledger_commit(ledger, error);
    }
    if (sync->job.captures == NULL || g_hash_table_size(sync->job.captures) == 0) {
        vv_capture_warn_of_idle_slots(&sync->job);
    }
    if ((vv_option_is_given(sync->job.options, VV_OPT_DISMISS) &&
         !vv_sync_dismiss(&sync->job, sync->names, error)) ||
        !choose_jobs(sync, error) || !prepare(sync, error)) {
        return false;
    }
    /* Each table commits on its own, and comparing definitions gets slower with their number. */
    ledger->session->defers_objects = sync->tables->len > 1;
    run_jobs(sync);
    ledger->session->defers_objects = false;
    if (!ledger->has_recorded) {
        vv_ledger_note(ledger, (VvRun){.outcome = VV_IDLE});
    }
    vv_ledger_record(ledger, RECORDS);
    if (ledger->loads == 0 && !ledger->is_locked_out) {
        vv_session_renew_views_alone(ledger->session);
    }
    vv_ledger_sum_up(ledger, error);
    return error->status == VARVE_OK &&
           (sync->unmet->len == 0 || refuse_name(sync, sync->unmet->pdata[0], error));
}

static VvOk check_company(const char *const *names, VvOptions options, VarveError *error) {
    const VvOption once =
        vv_options_first(options, VV_OPTION_LIST(VV_OPT_AT, VV_OPT_DRY_RUN, VV_OPT_DISMISS,
                                                 VV_OPT_MODE, VV_OPT_WINDOW_FROM, VV_OPT_RELEASE));
    if (vv_option_flag(options, VV_OPT_FOLLOW) && once != VV_NO_OPTION) {
        vv_fail(error, VARVE_USAGE, "--%s is for one sync, and cannot go with --follow",
                vv_option_name(once));
        return vv_hint(error, "run that sync first, and then follow");
    }
    if (vv_option_is_given(options, VV_OPT_RELEASE) &&
        ((names != NULL && names[0] != NULL) || vv_option_is_given(options, VV_OPT_DISMISS))) {
        vv_fail(error, VARVE_USAGE, "--release syncs nothing, and takes only its own source");
        return vv_hint(error, "run `varve sync --release SOURCE` by itself");
    }
    return true;
}

/* Finds every mistake in the options before anything is written. */
static VvOk check_options(VvOptions options, VarveError *error) {
    const char *at = vv_option_text(options, VV_OPT_AT);
    if (!vv_given_time(at, NULL, &(VvTime){0}, error)) {
        return vv_hint(error, "write 2024-01-31 or \"2024-01-31 18:00\"; files are dated by the "
                              "`at` of their source");
    }
    g_autoptr(VvSettings) standard = vv_settings_new();
    g_autoptr(VvSettings) settings = vv_settings_override(standard, options, error);
    return settings != NULL;
}

typedef struct {
    Varve *varve;
    const char *const *names;
    VvOptions options;
    /* Without a model file. A copy, since each transaction reads the session's anew, and the
     * captures of a follower keep its sources. */
    VvModel *applied;
} Request;

static VarveRows *sync_all(Request *request, const char *const *names, GHashTable *captures,
                           VarveError *error) {
    Varve *varve = request->varve;
    g_autoptr(VvSession) session = vv_session_open_to_write(varve, request->options, error);
    g_autoptr(VvLedger) ledger = session != NULL ? vv_ledger_new(session) : NULL;
    if (ledger == NULL || !vv_ledger_begin(ledger, RECORDS, error)) {
        return NULL;
    }
    if (varve->model_path == NULL && request->applied == NULL) {
        request->applied = vv_catalogue_open(session->engine, false, error);
    }
    g_autoptr(GPtrArray) asked = vv_strings_new();
    for (; names != NULL && *names != NULL; names++) {
        g_ptr_array_add(asked, g_strdup(*names));
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) picks = g_ptr_array_new();
    g_autoptr(GPtrArray) unmet = g_ptr_array_new();
    const VvJob job = {.ledger = ledger,
                       .model = varve->model_path != NULL ? varve->wanted : request->applied,
                       .options = request->options,
                       .captures = captures};
    /* The report is delivered either way, beside the error. */
    vv_ignore(job.model != NULL && run(&(Sync){job, asked, sources, tables, picks, unmet}, error));
    return g_steal_pointer(&ledger->report);
}

/* A report would grow without end, so a follower has only the note that sums up each round. */
static void run_round(void *context, const char *const *names, GHashTable *captures,
                      VarveError *error) {
    Request *request = context;
    varve_rows_free(sync_all(request, names != NULL ? names : request->names, captures, error));
}

VarveRows *vv_command_sync(Varve *varve, const char *const *names, VvOptions options,
                           VarveError *error) {
    if (!check_company(names, options, error) || !check_options(options, error)) {
        return NULL;
    }
    Request request = {varve, names, options, NULL};
    VarveRows *report = NULL;
    if (vv_option_flag(options, VV_OPT_FOLLOW)) {
        vv_follow(varve, run_round, &request, error);
    } else {
        report = sync_all(&request, names, NULL, error);
    }
    g_clear_pointer(&request.applied, vv_model_free);
    return report;
}
