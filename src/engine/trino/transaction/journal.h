/* The journal: what undoes each statement, written before the statement runs. It is kept in views
 * of varve_work, which cost far less than rows:
 *
 *   open_ID     the transaction is under way; dropping this view is the commit
 *   abort_ID    the same view, renamed: the transaction can no longer commit
 *   undo_ID_N   entry N: a statement that may safely be run twice
 *   work_ID_*   a work table
 *   kept_ID_N   a dropped table, until the commit */
#ifndef VV_ENGINE_TRINO_TRANSACTION_JOURNAL_H
#define VV_ENGINE_TRINO_TRANSACTION_JOURNAL_H

#include "engine/trino/transaction/lock.h"

typedef struct {
    VvTrino *trino;
    VvMonitor *monitor; /* for notices; the client's is unset during a rollback */
    VvTrinoLock *lock;  /* NULL outside a transaction */
    VvTrinoId id;
    VvTime since; /* after every earlier transaction's writes, and before this one's */
    int entries;
} VvTrinoJournal;

typedef enum {
    VV_UNDO_NEEDED,
    VV_UNDO_CREATION, /* needed too; readers must not look for the object in the past */
    VV_UNDO_REMOVAL,  /* needed too; the object did exist in the past */
    VV_UNDO_LOOSE,    /* may depend on others, so it runs again at the end; failure is a warning */
} VvUndoKind;

/* Each of these makes sure of the lock first. */
VvOk vv_trino_journal_run(VvTrinoJournal *journal, VvStatement statement, const VvScope *scope,
                          VarveError *error);
/* Adds `undo` as an entry. The scope's `object` is what it is about. */
VvOk vv_trino_journal_add(VvTrinoJournal *journal, VvUndoKind kind, VvStatement undo,
                          const VvScope *scope, VarveError *error);
/* Replaces the needed entry `number`, counted from 1. */
VvOk vv_trino_journal_amend(VvTrinoJournal *journal, int number, VvStatement undo,
                            const VvScope *scope, VarveError *error);
VvOk vv_trino_journal_commit(VvTrinoJournal *journal, VarveError *error);

/* The entries of transaction `id`, last first, or no rows. */
enum { VV_ENTRY_VIEW, VV_ENTRY_KIND, VV_ENTRY_OBJECT, VV_ENTRY_SQL };
VarveRows *vv_trino_journal_read(VvTrino *trino, const VvTrinoListing *listing, const VvTrinoId *id,
                                 VarveError *error);
/* The name of the view open_ID or abort_ID, or NULL. */
const char *vv_trino_journal_unfinished(const VvTrinoListing *listing, VvTrinoId *id);

bool vv_trino_journal_has_leftovers(const VvTrinoListing *listing);
/* Ends the statements of earlier writers, undoes what is not committed, and sweeps. */
VvOk vv_trino_journal_recover(VvTrinoJournal *journal, VarveError *error);
/* Drops what finished transactions have left in varve_work. */
VvOk vv_trino_journal_sweep(VvTrinoJournal *journal, VarveError *error);
/* The `source` of each statement that is sent under the lock. */
char *vv_trino_journal_source(const VvTrino *trino);

#endif
