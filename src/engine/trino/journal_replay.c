#include <string.h>

#include "base/text.h"
#include "engine/trino/journal.h"

enum { FENCE_POLLS = 60 };

char *vv_trino_journal_source(const VvTrino *trino) {
    return g_strconcat("varve writer of ", trino->catalog, NULL);
}

/* Trino carries on with a statement whose client has died. */
static VvOk end_running(VvTrinoJournal *journal, bool *found, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autofree char *source = vv_trino_journal_source(journal->trino);
    vv_scope_text(scope, "source", source);
    g_autoptr(VarveRows) rows =
        vv_trino_fetch_template(journal->trino, SQL(transaction, running), scope, error);
    *found = false;
    while (rows != NULL && varve_rows_next(rows, error)) {
        *found = true;
        vv_scope_text(scope, "query", varve_rows_text(rows, 0, NULL));
        VarveError ignored; /* it may just have ended; if not, it is found again */
        if (!vv_rows_flag(rows, 1)) {
            vv_ignore(vv_trino_journal_run(journal, SQL(transaction, kill), scope, &ignored));
        }
    }
    return rows != NULL;
}

static VvOk fence(VvTrinoJournal *journal, VarveError *error) {
    const char *source = journal->trino->source;
    journal->trino->source = "varve";
    bool found = true;
    bool done = true;
    for (int i = 0; done && found && i < FENCE_POLLS; i++) {
        done = end_running(journal, &found, error);
        g_usleep(found ? G_USEC_PER_SEC : 0); /* for a commit that had begun to land */
    }
    journal->trino->source = source;
    if (done && found) {
        vv_fail(error, VARVE_FAILURE, "a statement of an earlier writer is still running");
        return vv_hint(error, "end the queries whose source is \"%s\", and try again", source);
    }
    return done;
}

static VvOk drop(VvTrinoJournal *journal, VvStatement how, const char *name, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_qualified(scope, "object", VV_TRINO_WORK, name);
    return vv_trino_journal_run(journal, how, scope, error);
}

static VvOk run(VvTrinoJournal *journal, const char *sql, VarveError *error) {
    return vv_trino_lock_holds(journal->lock, error) &&
           vv_trino_run(journal->trino, sql, NULL, error);
}

/* Removes from `loose` the statements that succeed. False if Trino or the lock is out of reach. */
static VvOk try_loose(VvTrinoJournal *journal, GPtrArray *loose, bool warns, VarveError *error) {
    for (guint i = loose->len; i-- > 0;) {
        VarveError failure = {0};
        if (run(journal, loose->pdata[i], &failure)) {
            g_ptr_array_remove_index(loose, i);
        } else if (journal->trino->failure[0] == '\0') {
            *error = failure;
            return false;
        } else if (warns) {
            vv_notify(journal->monitor, VARVE_WARNING, "mend the cause, and run it yourself",
                      "this step of a rollback failed: %s\n%s", failure.message,
                      (const char *)loose->pdata[i]);
        }
    }
    return true;
}

static VvOk finish_loose(VvTrinoJournal *journal, GPtrArray *loose, VarveError *error) {
    for (guint before = 0; loose->len > 0 && loose->len != before;) {
        before = loose->len;
        if (!try_loose(journal, loose, false, error)) {
            return false;
        }
    }
    return try_loose(journal, loose, true, error);
}

/* A needed entry is dropped once it has run, so that an interrupted rollback goes on from there. */
static VvOk undo(VvTrinoJournal *journal, const VvTrinoSurvey *survey, const VvTrinoId *id,
                 VarveError *error) {
    g_autoptr(VarveRows) entries = vv_trino_journal_read(journal->trino, survey, id, error);
    g_autoptr(GPtrArray) loose = vv_strings_new();
    bool done = entries != NULL;
    while (done && varve_rows_next(entries, error)) {
        const char *sql = varve_rows_text(entries, VV_ENTRY_SQL, NULL);
        if (vv_rows_int(entries, VV_ENTRY_KIND) == VV_UNDO_LOOSE) {
            VarveError ignored;
            vv_ignore(run(journal, sql, &ignored));
            g_ptr_array_add(loose, g_strdup(sql));
        } else {
            done = run(journal, sql, error) &&
                   drop(journal, SQL(transaction, drop_view),
                        varve_rows_text(entries, VV_ENTRY_VIEW, NULL), error);
        }
    }
    return done && finish_loose(journal, loose, error);
}

static VvOk abort_and_undo(VvTrinoJournal *journal, const VvTrinoSurvey *survey,
                           VarveError *error) {
    VvTrinoId id;
    const char *marker = vv_trino_journal_unfinished(survey, &id);
    if (marker == NULL) {
        return true;
    }
    g_autofree char *aborted = g_strconcat("abort_", id.text, NULL);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_qualified(scope, "object", VV_TRINO_WORK, marker);
    vv_scope_qualified(scope, "aborted", VV_TRINO_WORK, aborted);
    bool done = (strcmp(marker, aborted) == 0 ||
                 vv_trino_journal_run(journal, SQL(transaction, abort), scope, error)) &&
                undo(journal, survey, &id, error) &&
                drop(journal, SQL(transaction, drop_view), aborted, error);
    if (done && strcmp(id.text, journal->id.text) != 0) {
        vv_notify(journal->monitor, VARVE_NOTE, NULL,
                  "rolled back what an earlier process left unfinished");
    }
    return done;
}

static bool is_undo_view(const char *name) {
    VvTrinoId id;
    return vv_trino_id_in(name, "undo", &id);
}

static bool is_leftover(const char *name, VvTime now) {
    VvTrinoId id;
    return is_undo_view(name) || vv_trino_id_in(name, "work", &id) ||
           vv_trino_id_in(name, "kept", &id) ||
           (vv_trino_id_in(name, "read", &id) && vv_trino_id_time(&id) < now - VV_DAY);
}

bool vv_trino_journal_has_leftovers(const VvTrinoSurvey *survey) {
    VvTrinoId id;
    bool found = vv_trino_journal_unfinished(survey, &id) != NULL;
    for (guint i = 0; !found && i < survey->names->len; i++) {
        found = is_leftover(survey->names->pdata[i], survey->now);
    }
    return found;
}

VvOk vv_trino_journal_sweep(VvTrinoJournal *journal, VarveError *error) {
    g_autoptr(VvTrinoSurvey) survey = vv_trino_survey(journal->trino, error);
    VvTrinoId id;
    if (survey != NULL && vv_trino_journal_unfinished(survey, &id) != NULL) {
        vv_fail(error, VARVE_FAILURE, "another unfinished write was found");
        return vv_hint(error, "run the command again to roll it back");
    }
    bool done = survey != NULL;
    for (guint i = 0; done && i < survey->names->len; i++) {
        const char *name = survey->names->pdata[i];
        const VvStatement how =
            is_undo_view(name) ? SQL(transaction, drop_view) : SQL(transaction, drop_table);
        done = !is_leftover(name, survey->now) || drop(journal, how, name, error);
    }
    return done;
}

VvOk vv_trino_journal_recover(VvTrinoJournal *journal, VarveError *error) {
    g_autoptr(VvTrinoSurvey) survey =
        fence(journal, error) ? vv_trino_survey(journal->trino, error) : NULL;
    return survey != NULL && abort_and_undo(journal, survey, error) &&
           vv_trino_journal_sweep(journal, error);
}
