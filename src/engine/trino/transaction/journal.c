#include "engine/trino/transaction/journal.h"

#include <string.h>

#include "base/text.h"

enum { FENCE_POLLS = 60 };

VvOk vv_trino_journal_run(VvTrinoJournal *journal, VvStatement statement, const VvScope *scope,
                          VarveError *error) {
    return vv_trino_lock_holds(journal->lock, error) &&
           vv_trino_run_template(journal->trino, statement, scope, NULL, error);
}

static char *marker_of(const VvTrinoJournal *journal) {
    g_autofree char *name = g_strconcat("open_", journal->id.text, NULL);
    return vv_sql_qualified(VV_TRINO_WORK, name);
}

static VvOk write_entry(VvTrinoJournal *journal, int number, VvUndoKind kind, VvStatement undo,
                        const VvScope *scope, VarveError *error) {
    g_autofree char *sql = vv_template_render(vv_trino_dialect.name, undo, scope, error);
    g_autofree char *about =
        sql != NULL ? vv_template_render_text(vv_trino_dialect.name, "{{object}}", scope, error)
                    : NULL;
    g_autofree char *name = g_strdup_printf("undo_%s_%06d", journal->id.text, number);
    g_autofree char *view = vv_sql_qualified(VV_TRINO_WORK, name);
    const VvStatement write =
        SQL(transaction, write_entry, VV_SQL("object", view), VV_INT("kind", kind),
            VV_TEXT("about", about), VV_TEXT("statement", sql));
    return about != NULL && vv_trino_journal_run(journal, write, NULL, error);
}

VvOk vv_trino_journal_add(VvTrinoJournal *journal, VvUndoKind kind, VvStatement undo,
                          const VvScope *scope, VarveError *error) {
    g_autofree char *marker = marker_of(journal);
    const VvStatement begin =
        SQL(transaction, begin, VV_SQL("object", marker), VV_INT("since", journal->since));
    return (journal->entries > 0 || vv_trino_journal_run(journal, begin, NULL, error)) &&
           write_entry(journal, ++journal->entries, kind, undo, scope, error);
}

VvOk vv_trino_journal_amend(VvTrinoJournal *journal, int number, VvStatement undo,
                            const VvScope *scope, VarveError *error) {
    return write_entry(journal, number, VV_UNDO_NEEDED, undo, scope, error);
}

VvOk vv_trino_journal_commit(VvTrinoJournal *journal, VarveError *error) {
    if (!vv_trino_lock_holds(journal->lock, error)) {
        return false;
    }
    g_autofree char *marker = marker_of(journal);
    if (journal->entries == 0 ||
        vv_trino_journal_run(journal, SQL(transaction, commit, VV_SQL("object", marker)), NULL,
                             error)) {
        return true;
    }
    vv_error_prefix(error, "the commit was not confirmed");
    return vv_hint(error, "the write is either whole or undone; `varve log` shows which");
}

VarveRows *vv_trino_journal_read(VvTrino *trino, const VvTrinoListing *listing, const VvTrinoId *id,
                                 VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_list(scope, "entries");
    for (guint i = 0; i < listing->names->len; i++) {
        const char *name = listing->names->pdata[i];
        VvTrinoId owner;
        if (vv_trino_id_in(name, "undo", &owner) && strcmp(owner.text, id->text) == 0) {
            VvScope *item = vv_scope_item(scope, "entries");
            vv_scope_text(item, "name", name);
            vv_scope_qualified(item, "object", VV_TRINO_WORK, name);
        }
    }
    return vv_trino_fetch_template(trino, SQL(transaction, read_entries), scope, error);
}

const char *vv_trino_journal_unfinished(const VvTrinoListing *listing, VvTrinoId *id) {
    for (guint i = 0; i < listing->names->len; i++) {
        const char *name = listing->names->pdata[i];
        if (vv_trino_id_in(name, "open", id) || vv_trino_id_in(name, "abort", id)) {
            return name;
        }
    }
    return NULL;
}

char *vv_trino_journal_source(const VvTrino *trino) {
    return g_strconcat("varve writer of ", trino->catalog, NULL);
}

/* Trino carries on with a statement whose client has died. */
static VvOk end_running(VvTrinoJournal *journal, bool *found, VarveError *error) {
    g_autofree char *source = vv_trino_journal_source(journal->trino);
    g_autoptr(VarveRows) rows = vv_trino_fetch_template(
        journal->trino, SQL(transaction, running, VV_TEXT("source", source)), NULL, error);
    *found = false;
    while (vv_rows_next(rows, error)) {
        *found = true;
        const VvStatement kill =
            SQL(transaction, kill, VV_TEXT("query", varve_rows_text(rows, 0, NULL)));
        VarveError ignored; /* it may just have ended; if not, it is found again */
        if (!vv_rows_flag(rows, 1)) {
            vv_ignore(vv_trino_journal_run(journal, kill, NULL, &ignored));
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

static VvOk drop(VvTrinoJournal *journal, bool is_view, const char *name, VarveError *error) {
    g_autofree char *qualified = vv_sql_qualified(VV_TRINO_WORK, name);
    const VvArgument object = VV_SQL("object", qualified);
    return vv_trino_journal_run(journal,
                                is_view ? SQL(transaction, drop_view, object)
                                        : SQL(transaction, drop_table, object),
                                NULL, error);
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
static VvOk undo(VvTrinoJournal *journal, const VvTrinoListing *listing, const VvTrinoId *id,
                 VarveError *error) {
    g_autoptr(VarveRows) entries = vv_trino_journal_read(journal->trino, listing, id, error);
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
                   drop(journal, true, varve_rows_text(entries, VV_ENTRY_VIEW, NULL), error);
        }
    }
    return done && finish_loose(journal, loose, error);
}

static VvOk abort_and_undo(VvTrinoJournal *journal, const VvTrinoListing *listing,
                           VarveError *error) {
    VvTrinoId id;
    const char *marker = vv_trino_journal_unfinished(listing, &id);
    if (marker == NULL) {
        return true;
    }
    g_autofree char *aborted = g_strconcat("abort_", id.text, NULL);
    g_autofree char *from = vv_sql_qualified(VV_TRINO_WORK, marker);
    g_autofree char *to = vv_sql_qualified(VV_TRINO_WORK, aborted);
    const VvStatement rename =
        SQL(transaction, abort, VV_SQL("object", from), VV_SQL("aborted", to));
    bool done =
        (strcmp(marker, aborted) == 0 || vv_trino_journal_run(journal, rename, NULL, error)) &&
        undo(journal, listing, &id, error) && drop(journal, true, aborted, error);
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

bool vv_trino_journal_has_leftovers(const VvTrinoListing *listing) {
    VvTrinoId id;
    bool found = vv_trino_journal_unfinished(listing, &id) != NULL;
    for (guint i = 0; !found && i < listing->names->len; i++) {
        found = is_leftover(listing->names->pdata[i], listing->now);
    }
    return found;
}

VvOk vv_trino_journal_sweep(VvTrinoJournal *journal, VarveError *error) {
    g_autoptr(VvTrinoListing) listing = vv_trino_list(journal->trino, error);
    VvTrinoId id;
    if (listing != NULL && vv_trino_journal_unfinished(listing, &id) != NULL) {
        vv_fail(error, VARVE_FAILURE, "another unfinished write was found");
        return vv_hint(error, "run the command again to roll it back");
    }
    bool done = listing != NULL;
    for (guint i = 0; done && i < listing->names->len; i++) {
        const char *name = listing->names->pdata[i];
        done = !is_leftover(name, listing->now) || drop(journal, is_undo_view(name), name, error);
    }
    return done;
}

VvOk vv_trino_journal_recover(VvTrinoJournal *journal, VarveError *error) {
    g_autoptr(VvTrinoListing) listing =
        fence(journal, error) ? vv_trino_list(journal->trino, error) : NULL;
    return listing != NULL && abort_and_undo(journal, listing, error) &&
           vv_trino_journal_sweep(journal, error);
}
