#include "command/sync/job/ledger.h"

#include <inttypes.h>

#include "base/text.h"

enum { MOST_NAMES_LISTED = 10, TEXT_BYTES = 4096 };

VvLedger *vv_ledger_new(VvSession *session) {
    const VvLedger ledger = {
        .session = session,
        .started_at = vv_time_now(),
        .notes = g_array_new(FALSE, FALSE, sizeof(VvRun)),
        .texts = g_string_chunk_new(TEXT_BYTES),
        .caches = g_ptr_array_new_with_free_func((GDestroyNotify)vv_cache_draft_free),
        .loaded = vv_strings_new(),
        .refused = vv_strings_new(),
        .failed = vv_strings_new(),
    };
    session->is_load = true;
    return g_memdup2(&ledger, sizeof ledger);
}

void vv_ledger_free(VvLedger *ledger) {
    g_array_unref(ledger->notes);
    g_string_chunk_free(ledger->texts);
    g_ptr_array_unref(ledger->caches);
    varve_rows_free(ledger->report);
    g_ptr_array_unref(ledger->loaded);
    g_ptr_array_unref(ledger->refused);
    g_ptr_array_unref(ledger->failed);
    g_free(ledger);
}

static VvMonitor *monitor_of(const VvLedger *ledger) {
    return &ledger->session->varve->monitor;
}

bool vv_ledger_is_interrupted(const VvLedger *ledger) {
    return atomic_load(&monitor_of(ledger)->interrupted);
}

VvOk vv_ledger_begin(VvLedger *ledger, const char *table, VarveError *error) {
    if (!ledger->is_open) {
        ledger->is_open = table != NULL ? vv_session_begin_on(ledger->session, table, error)
                                        : vv_session_begin(ledger->session, error);
        ledger->is_locked_out = !ledger->is_open;
    }
    return ledger->is_open;
}

void vv_ledger_note(VvLedger *ledger, VvRun run) {
    const char **texts[] = {&run.source, &run.table, &run.file,   &run.message,
                            &run.hint,   &run.stamp, &run.digest, &run.terms};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        *texts[i] = *texts[i] != NULL ? g_string_chunk_insert(ledger->texts, *texts[i]) : NULL;
    }
    g_array_append_val(ledger->notes, run);
}

void vv_ledger_note_load(VvLedger *ledger, VvRun run, VvLoadOutcome *outcome) {
    run.outcome = outcome->is_repeat ? VV_KNOWN : VV_LOADED;
    run.load = outcome->load;
    vv_ledger_note(ledger, run);
    if (outcome->cache != NULL) {
        g_ptr_array_add(ledger->caches, g_steal_pointer(&outcome->cache));
    }
}

void vv_ledger_note_trouble(VvLedger *ledger, VvRun run, const VarveError *trouble) {
    run.outcome = trouble->status == VARVE_REFUSED ? VV_REFUSED : VV_FAILED;
    run.message = trouble->message;
    run.hint = trouble->hint;
    vv_ledger_note(ledger, run);
}

/* Leaves the log's rows of the noted loads in the session's report. */
static VvOk write_notes(const VvLedger *ledger, VarveError *error) {
    VvSession *session = ledger->session;
    int64_t reported = 0;
    for (guint i = 0; !ledger->is_replaying && i < ledger->notes->len; i++) {
        const VvRun *run = &g_array_index(ledger->notes, VvRun, i);
        const bool reports = run->outcome == VV_LOADED && run->load != reported;
        if ((reports && !vv_session_report(session, run->load, error)) ||
            (session->access == VV_WRITE &&
             !vv_runs_append(session->engine, ledger->started_at, run, error))) {
            return false;
        }
        reported = reports ? run->load : reported;
    }
    return true;
}

static size_t column_named(const VarveRows *rows, const char *name) {
    size_t column = 0;
    while (!g_str_equal(varve_rows_name(rows, column), name)) {
        column++;
    }
    return column;
}

static void report_row(VvLedger *ledger, const VarveRows *rows) {
    const size_t place = column_named(rows, "load");
    const int64_t load = vv_rows_int(rows, place);
    ledger->shift = MAX(ledger->shift, ledger->last_number + 1 - load);
    ledger->last_number = load + ledger->shift;
    if (ledger->shift == 0) {
        vv_rows_copy_row(&ledger->report, rows);
        return;
    }
    g_autofree char *number = g_strdup_printf("%" PRId64, ledger->last_number);
    g_autofree const char **cells = g_new(const char *, varve_rows_width(rows));
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        cells[i] = i == place ? number : varve_rows_text(rows, i, NULL);
    }
    vv_rows_add(ledger->report, cells);
}

static void take_report(VvLedger *ledger) {
    g_autoptr(VarveRows) rows = g_steal_pointer(&ledger->session->report);
    while (vv_rows_next(rows, &(VarveError){0})) {
        report_row(ledger, rows);
        vv_names_add(ledger->loaded, varve_rows_text(rows, column_named(rows, "table"), NULL));
        ledger->loads++;
        ledger->counts.added += vv_rows_int(rows, column_named(rows, "added"));
        ledger->counts.changed += vv_rows_int(rows, column_named(rows, "changed"));
        ledger->counts.removed += vv_rows_int(rows, column_named(rows, "removed"));
    }
}

VvOk vv_ledger_commit(VvLedger *ledger, VarveError *error) {
    VvSession *session = ledger->session;
    if (!write_notes(ledger, error) ||
        (session->access == VV_WRITE && !vv_session_end(session, true, error))) {
        vv_ledger_abandon(ledger);
        return false;
    }
    ledger->is_open = session->access != VV_WRITE;
    ledger->has_recorded = true;
    for (guint i = 0; i < ledger->caches->len; i++) {
        vv_cache_publish(ledger->caches->pdata[i]);
    }
    g_ptr_array_set_size(ledger->caches, 0);
    g_array_set_size(ledger->notes, 0);
    take_report(ledger);
    return true;
}

void vv_ledger_abandon(VvLedger *ledger) {
    vv_engine_rollback(ledger->session->engine);
    ledger->is_open = false;
    g_clear_pointer(&ledger->session->report, varve_rows_free);
    g_ptr_array_set_size(ledger->caches, 0);
    for (guint i = ledger->notes->len; i-- > 0;) {
        const VvRun *run = &g_array_index(ledger->notes, VvRun, i);
        if (run->outcome == VV_LOADED || (run->outcome == VV_KNOWN && run->file == NULL)) {
            g_array_remove_index(ledger->notes, i);
        }
    }
}

void vv_ledger_record(VvLedger *ledger, const char *table) {
    vv_ledger_abandon(ledger);
    VarveError error = {0};
    const VvSession *session = ledger->session;
    const bool has_work =
        (ledger->notes->len > 0 || (session->owes_objects && !session->defers_objects)) &&
        session->access == VV_WRITE && !ledger->is_locked_out && !vv_ledger_is_interrupted(ledger);
    if (has_work && !(vv_ledger_begin(ledger, table, &error) && vv_ledger_commit(ledger, &error))) {
        vv_error_prefix(&error, "cannot record the outcome");
        vv_ledger_tell(ledger, table[0] != '\0' ? table : "varve_meta.runs", &error);
    }
    g_array_set_size(ledger->notes, 0);
}

/* The hints of a load name its flags, and sync has only some of those. */
static char *hint_for_sync(const char *hint) {
    g_autoptr(GRegex) flag = g_regex_new("(?<= --)[a-z][a-z-]*", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(flag, hint, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        if (vv_option_find(vv_load_options, name) != VV_NO_OPTION &&
            vv_option_find(vv_sync_options, name) == VV_NO_OPTION) {
            return g_strdup_printf(
                "%s\nsync has no --%s: use the setting in varve.yml, or `varve load`", hint, name);
        }
    }
    return g_strdup(hint);
}

void vv_ledger_tell(VvLedger *ledger, const char *subject, const VarveError *trouble) {
    if (vv_ledger_is_interrupted(ledger)) {
        return;
    }
    g_autofree char *hint = hint_for_sync(trouble->hint);
    const bool is_named =
        g_str_has_prefix(trouble->message, subject) && trouble->message[strlen(subject)] == ':';
    vv_notify(monitor_of(ledger), VARVE_PASSED_OVER, hint, "%s%s%s", is_named ? "" : subject,
              is_named ? "" : ": ", trouble->message);
    vv_names_add(trouble->status == VARVE_REFUSED ? ledger->refused : ledger->failed, subject);
}

void vv_ledger_fail(VvLedger *ledger, VvRun run, const VarveError *trouble) {
    const char *subject = run.table != NULL ? run.table : run.source;
    vv_ledger_tell(ledger, subject, trouble);
    vv_ledger_note_trouble(ledger, run, trouble);
    vv_ledger_record(ledger, subject);
}

static void append_names(GString *text, const char *label, const GPtrArray *names) {
    if (names->len > 0) {
        g_autofree char *list = vv_list_some(names, MOST_NAMES_LISTED);
        g_string_append_printf(text, "%s%s: %s", text->len > 0 ? "; " : "", label, list);
    }
}

void vv_ledger_sum_up(const VvLedger *ledger, VarveError *error) {
    const guint tables = ledger->loaded->len;
    if (ledger->loads > 0) {
        vv_notify(monitor_of(ledger), VARVE_NOTE, NULL,
                  "%" PRId64 " load%s into %u table%s: %" PRId64 " added, %" PRId64
                  " changed, %" PRId64 " removed",
                  ledger->loads, ledger->loads == 1 ? "" : "s", tables, tables == 1 ? "" : "s",
                  ledger->counts.added, ledger->counts.changed, ledger->counts.removed);
    }
    g_autoptr(GString) troubles = g_string_new("");
    append_names(troubles, "failed", ledger->failed);
    append_names(troubles, "refused", ledger->refused);
    if (vv_may_continue(monitor_of(ledger), error) && troubles->len > 0) {
        vv_fail(error, ledger->failed->len > 0 ? VARVE_FAILURE : VARVE_REFUSED,
                "not all was loaded (%s)", troubles->str);
        vv_hint(error, "`varve status` shows what is still open");
    }
}
