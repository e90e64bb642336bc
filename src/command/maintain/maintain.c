#include "command/maintain/maintain.h"

#include "base/text.h"
#include "command/maintain/agenda.h"

enum { DEFAULT_KEEP_SECONDS = 7 * 86400, NAMES_SHOWN = 5 };

typedef struct {
    VvUpkeep upkeep;
    VvAgenda agenda;
    GArray *purged;      /* the loads of the erasures to record */
    GPtrArray *unpurged; /* the names of the tables with another */
    bool has_statistics; /* that may hold erased values */
} Maintenance;

static VvOk read_keep_seconds(VvOptions options, int64_t *seconds, VarveError *error) {
    const char *text = vv_option_text(options, VV_OPT_KEEP_FILES);
    VvSpan span = {VV_SECONDS, text == NULL ? DEFAULT_KEEP_SECONDS : 0};
    if (text != NULL && !g_str_equal(text, "0") &&
        (!vv_span_parse(text, &span) || span.unit == VV_WEEKDAY)) {
        vv_option_refuse(VV_OPT_KEEP_FILES, text, error);
        return vv_hint(error, "give a span such as \"2 days\" or \"12 hours\", or 0");
    }
    *seconds = vv_span_length(span) / G_TIME_SPAN_SECOND;
    return true;
}

/* Not vv_session_begin: it neither starts a warehouse nor upgrades one. */
static VvOk lock(const VvSession *session, VarveError *error) {
    return vv_engine_begin(session->engine, error) && vv_engine_lock(session->engine, NULL, error);
}

static VvOk read_under_lock(Maintenance *work, VvSession *session, const char *const *names) {
    VarveError *error = work->upkeep.error;
    const VvSql sql = {session->engine, NULL, error};
    if (!lock(session, error) || !vv_sql_run(&sql, SQL(maintain, before_reading))) {
        return false;
    }
    session->applied = vv_catalogue_read(session->catalogue, session->engine, false, error);
    return session->applied != NULL &&
           vv_agenda_read(&work->agenda, session->engine, session->applied, names, error) &&
           vv_sql_run(&sql, SQL(maintain, after_reading));
}

static const VvUnfinished *erasure_at(const Maintenance *work, guint index) {
    return &g_array_index(work->agenda.erasures, VvUnfinished, index);
}

/* An erasure that was cut off after its commit has left the cache too. */
static VvOk maintain_tables(Maintenance *work, const VvSession *session) {
    work->upkeep.engine = session->engine;
    work->upkeep.tables = work->agenda.tables;
    for (guint i = 0; i < work->agenda.erasures->len; i++) {
        const VvUnfinished *erasure = erasure_at(work, i);
        if (!erasure->was_purged) {
            work->upkeep.last_erasure = erasure->load;
            if (!vv_repair_remove_cache(session, erasure->table, work->upkeep.error)) {
                return false;
            }
        }
    }
    return vv_upkeep_tables(&work->upkeep);
}

static bool is_purged(const Maintenance *work, const VvUnfinished *erasure) {
    for (guint i = 0; i < work->upkeep.tables->len; i++) {
        const VvUpkeepTable *table = vv_upkeep_table(&work->upkeep, i);
        if (table->is_left && vv_agenda_concerns(erasure, table)) {
            return false;
        }
    }
    return true;
}

/* Without the lock: a writer that waits for it holds a snapshot, which would keep the old
 * statistics alive. */
static VvOk finish_erasures(Maintenance *work) {
    guint purged = 0;
    for (guint i = 0; i < work->agenda.erasures->len; i++) {
        if (is_purged(work, erasure_at(work, i))) {
            purged++;
        } else {
            vv_names_add(work->unpurged, erasure_at(work, i)->table);
        }
    }
    vv_engine_rollback(work->upkeep.engine);
    bool is_whole = false;
    if (purged > 0 && !vv_upkeep_statistics(&work->upkeep, &is_whole)) {
        return false;
    }
    work->has_statistics = !is_whole;
    for (guint i = 0; i < work->agenda.erasures->len; i++) {
        const VvUnfinished *erasure = erasure_at(work, i);
        if (is_purged(work, erasure) && (is_whole || !erasure->was_purged)) {
            g_array_append_val(work->purged, erasure->load);
        }
    }
    return true;
}

static VvOk maintain(Maintenance *work, Varve *varve, const char *const *names) {
    VarveError *error = work->upkeep.error;
    const bool is_dry = work->upkeep.is_dry;
    g_autoptr(VvSession) session = vv_session_open(varve, is_dry ? VV_READ : VV_WRITE, error);
    return session != NULL &&
           (is_dry ? vv_agenda_read(&work->agenda, session->engine, session->applied, names, error)
                   : read_under_lock(work, session, names)) &&
           maintain_tables(work, session) && finish_erasures(work);
}

/* In a session of its own, since an embedded warehouse is another file by now. */
static VvOk record(const Maintenance *work, Varve *varve) {
    VarveError *error = work->upkeep.error;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (guint i = 0; i < work->purged->len; i++) {
        vv_scope_int(vv_scope_item(scope, "purged"), "load",
                     g_array_index(work->purged, int64_t, i));
    }
    g_autoptr(VvSession) session = vv_session_open(varve, VV_WRITE, error);
    return session != NULL && lock(session, error) &&
           vv_catalogue_ensure(session->engine, "purges", error) &&
           vv_sql_run(&(VvSql){session->engine, scope, error},
                      SQL(maintain, record, VV_TIME("now", vv_time_now()),
                          VV_FLAG("is_whole", !work->has_statistics))) &&
           vv_engine_commit(session->engine, error);
}

static void sum_up(const Maintenance *work, Varve *varve) {
    if (work->purged->len > 0 && !vv_dialect_at(varve->location)->is_embedded) {
        vv_notify(&varve->monitor, VARVE_NOTE,
                  "docs/how-to/erase-data.md lists what its operator must do",
                  "the server's logs and backups may still hold erased values");
    }
    if (work->unpurged->len > 0) {
        g_autofree char *tables = vv_list_some(work->unpurged, NAMES_SHOWN);
        vv_fail(work->upkeep.error, VARVE_FAILURE, "the files of %s still hold erased values",
                tables);
        vv_hint(work->upkeep.error, "the warnings say what is in the way; all else was done");
    }
}

VarveRows *vv_command_maintain(Varve *varve, const char *const *names, VvOptions options,
                               VarveError *error) {
    g_autoptr(GArray) purged = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GPtrArray) unpurged = vv_strings_new();
    Maintenance work = {.upkeep = {.is_dry = vv_option_flag(options, VV_OPT_DRY_RUN),
                                   .report = vv_upkeep_report_new(),
                                   .error = error},
                        .purged = purged,
                        .unpurged = unpurged};
    if (read_keep_seconds(options, &work.upkeep.keep_seconds, error) &&
        maintain(&work, varve, names != NULL ? names : (const char *const[]){NULL}) &&
        !work.upkeep.is_dry && (purged->len == 0 || record(&work, varve))) {
        sum_up(&work, varve);
    }
    vv_agenda_clear(&work.agenda);
    return work.upkeep.report;
}
