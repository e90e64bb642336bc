#include "engine/trino/journal.h"

#include <string.h>

#include "base/sql/scope.h"

VvOk vv_trino_journal_run(VvTrinoJournal *journal, VvStatement name, const VvScope *scope,
                          VarveError *error) {
    return vv_trino_lock_holds(journal->lock, error) &&
           vv_trino_run_template(journal->trino, name, scope, NULL, error);
}

static VvOk run_on_marker(VvTrinoJournal *journal, VvStatement name, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autofree char *marker = g_strconcat("open_", journal->id.text, NULL);
    vv_scope_qualified(scope, "object", VV_TRINO_WORK, marker);
    vv_scope_int(scope, "since", journal->since);
    return vv_trino_journal_run(journal, name, scope, error);
}

static VvOk write_entry(VvTrinoJournal *journal, int number, VvUndoKind kind, VvStatement name,
                        const VvScope *scope, VarveError *error) {
    g_autofree char *sql = vv_template_render("trino", name, scope, error);
    if (sql == NULL) {
        return false;
    }
    g_autoptr(VvScope) entry = vv_scope_new(NULL);
    g_autofree char *view = g_strdup_printf("undo_%s_%06d", journal->id.text, number);
    vv_scope_qualified(entry, "object", VV_TRINO_WORK, view);
    vv_scope_int(entry, "kind", kind);
    vv_scope_text(entry, "about", vv_scope_find(scope, "object")->sql);
    vv_scope_text(entry, "statement", sql);
    return vv_trino_journal_run(journal, SQL(transaction, write_entry), entry, error);
}

VvOk vv_trino_journal_add(VvTrinoJournal *journal, VvUndoKind kind, VvStatement name,
                          const VvScope *scope, VarveError *error) {
    return (journal->entries > 0 || run_on_marker(journal, SQL(transaction, begin), error)) &&
           write_entry(journal, ++journal->entries, kind, name, scope, error);
}

VvOk vv_trino_journal_amend(VvTrinoJournal *journal, int number, VvStatement name,
                            const VvScope *scope, VarveError *error) {
    return write_entry(journal, number, VV_UNDO_NEEDED, name, scope, error);
}

VvOk vv_trino_journal_commit(VvTrinoJournal *journal, VarveError *error) {
    if (!vv_trino_lock_holds(journal->lock, error)) {
        return false;
    }
    if (journal->entries == 0 || run_on_marker(journal, SQL(transaction, commit), error)) {
        return true;
    }
    vv_error_prefix(error, "the commit was not confirmed");
    return vv_hint(error, "the write is either whole or undone; `varve log` shows which");
}

VarveRows *vv_trino_journal_read(VvTrino *trino, const VvTrinoSurvey *survey, const VvTrinoId *id,
                                 VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_list(scope, "entries");
    for (guint i = 0; i < survey->names->len; i++) {
        const char *name = survey->names->pdata[i];
        VvTrinoId owner;
        if (vv_trino_id_in(name, "undo", &owner) && strcmp(owner.text, id->text) == 0) {
            VvScope *item = vv_scope_item(scope, "entries");
            vv_scope_text(item, "name", name);
            vv_scope_qualified(item, "object", VV_TRINO_WORK, name);
        }
    }
    return vv_trino_fetch_template(trino, SQL(transaction, read_entries), scope, error);
}

const char *vv_trino_journal_unfinished(const VvTrinoSurvey *survey, VvTrinoId *id) {
    for (guint i = 0; i < survey->names->len; i++) {
        const char *name = survey->names->pdata[i];
        if (vv_trino_id_in(name, "open", id) || vv_trino_id_in(name, "abort", id)) {
            return name;
        }
    }
    return NULL;
}
