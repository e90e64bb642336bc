/* One sync's transactions, and its account of what happened: to the warehouse, to the listener and
 * in the report. Outcomes are noted as they arise, and written by the next commit. So a load and
 * its row in varve_meta.runs land together. */
#ifndef VV_COMMAND_SYNC_LEDGER_H
#define VV_COMMAND_SYNC_LEDGER_H

#include "command/deliver/deliver.h"
#include "history/runs/runs.h"

typedef struct {
    VvSession *session;
    VvTime started_at;
    bool is_open;       /* a transaction */
    bool is_locked_out; /* the last one could not begin */
    bool is_replaying;  /* a dry run repeats what a rollback took, and has reported that before */
    bool has_recorded;
    GArray *notes; /* VvRun */
    GStringChunk *texts;
    GPtrArray *caches; /* VvCacheDraft, of the noted loads */
    VarveRows *report; /* or NULL */
    int64_t loads;
    int64_t last_number; /* of the last load in the report */
    int64_t shift;       /* from a dry run's numbers, which a rollback frees, to the real run's */
    VvCounts counts;
    GPtrArray *loaded, *refused, *failed; /* names, each once */
} VvLedger;

VvLedger *vv_ledger_new(VvSession *session);
void vv_ledger_free(VvLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvLedger, vv_ledger_free)

/* Does nothing inside a transaction. It holds `table`, or for NULL the whole warehouse. */
VvOk vv_ledger_begin(VvLedger *ledger, const char *table, VarveError *error);
/* Copies the texts. */
void vv_ledger_note(VvLedger *ledger, VvRun run);
/* The same with the outcome and number of a delivery, whose cache it takes. */
void vv_ledger_note_load(VvLedger *ledger, VvRun run, VvLoadOutcome *outcome);
/* The same with the outcome, message and hint of `trouble`. */
void vv_ledger_note_trouble(VvLedger *ledger, VvRun run, const VarveError *trouble);
/* Writes the notes, commits, and reports the loads. A dry run only reports, and its transaction
 * goes on, so that each delivery meets the ones before it. */
VvOk vv_ledger_commit(VvLedger *ledger, VarveError *error);
/* Rolls back, and forgets the noted loads. The other notes stay. */
void vv_ledger_abandon(VvLedger *ledger);
/* Abandons, and writes those other notes, and any definitions that are owed, in a transaction of
 * their own. If it cannot, it tells. */
void vv_ledger_record(VvLedger *ledger, const char *table);

/* Tells the listener of a refusal or failure of the table or source, and counts it. */
void vv_ledger_tell(VvLedger *ledger, const char *subject, const VarveError *trouble);
/* Tells, notes and records the trouble of a whole table, or else source. */
void vv_ledger_fail(VvLedger *ledger, VvRun run, const VarveError *trouble);
bool vv_ledger_is_interrupted(const VvLedger *ledger);
/* Notes what was loaded, and fills `error` if anything was not. */
void vv_ledger_sum_up(const VvLedger *ledger, VarveError *error);

#endif
