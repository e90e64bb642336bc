/* What the commands share: the handle of varve.h, one call's hold on the warehouse, the definition
 * that a write starts from, and what follows from a write. */
#ifndef VV_COMMAND_SESSION_SESSION_H
#define VV_COMMAND_SESSION_SESSION_H

#include "base/options.h"
#include "engine/engine.h"
#include "history/store/store.h"
#include "model/model.h"

/* In a reference-counted box, which rows that are still open share. */
struct Varve {
    char *location;
    char *model_path; /* NULL without a model file */
    VvModel *wanted;  /* empty without one */
    double wait_seconds;
    int64_t memory_bytes;
    VvMonitor monitor;
    bool holds;             /* see varve_hold */
    struct VvSession *idle; /* the reading session that it holds, or NULL */
};

void vv_handle_release(Varve *varve);
void vv_handle_hold(Varve *varve, bool holds);

typedef struct VvSession {
    Varve *varve;
    VvEngine *engine;
    VvCatalogue *catalogue;
    VvModel *applied;      /* when writing, valid from vv_session_begin on */
    const VvModel *wanted; /* the handle's */
    VarveRows *report;     /* what vv_session_report has gathered, or NULL */
    VvAccess access;
    bool is_stand_in;
    bool is_sharing; /* loads of other tables may commit during this transaction */
    bool has_committed;
    bool has_met_lags; /* it has tried to renew the views that are behind */
    bool is_load;      /* so its commits must be quick; see vv_objects_record */
    /* While the first is set, commits leave the history of definitions to a later one. */
    bool defers_objects, owes_objects;
} VvSession;

VvSession *vv_session_open(Varve *varve, VvAccess access, VarveError *error);
/* For reading. Where there is no warehouse yet, an empty one in memory stands in for it. */
VvSession *vv_session_open_or_empty(Varve *varve, VarveError *error);
/* For writing, or with VV_OPT_DRY_RUN for a rehearsal. */
VvSession *vv_session_open_to_write(Varve *varve, VvOptions options, VarveError *error);
/* The same, and vv_session_begin. */
VvSession *vv_session_start(Varve *varve, VvOptions options, VarveError *error);
void vv_session_close(VvSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSession, vv_session_close)

/* Starts a transaction, in which a writer holds the whole warehouse, and reads the applied model
 * inside it. A writer upgrades a warehouse of an earlier format, as part of its transaction. */
VvOk vv_session_begin(VvSession *session, VarveError *error);
/* The same for a load, which holds only `table` where the engine and the model allow it. */
VvOk vv_session_begin_on(VvSession *session, const char *table, VarveError *error);
/* Takes the turn, and brings `applied` up to what other loads have committed since the begin. The
 * definition of `table` stays as it was, and its name must still be free. */
VvOk vv_session_catch_up(VvSession *session, const VvTable *table, VarveError *error);
/* Records the changed objects and commits if `succeeded` and this is no rehearsal, else rolls back.
 * False unless all went well. */
VvOk vv_session_end(VvSession *session, bool succeeded, VarveError *error);
/* The applied table of that name. Fails unless it has had a load. */
const VvTable *vv_session_stored_table(const VvSession *session, const char *name,
                                       VarveError *error);
/* Takes the session, which closes when `rows` are freed, or at once if they are NULL. */
VarveRows *vv_session_stream(VvSession *session, VarveRows *rows);
/* Appends the log's row of `load` to session->report. */
VvOk vv_session_report(VvSession *session, int64_t load, VarveError *error);
/* Where the sieve keeps a table's cache: beside an embedded warehouse, and for a server in the
 * user's cache folder. */
char *vv_session_cache_path(const VvSession *session, const VvTable *table);

/* repair.c; for the commands that rewrite or destroy history. */

/* Once what is at stake has been told: VARVE_USAGE unless the options have yes or dry-run.
 * `loss` says what cannot be had again. */
VvOk vv_repair_confirm(VvOptions options, const char *loss, VarveError *error);
/* Both come after the commit, and do nothing in a rehearsal. The second, last before closing,
 * removes the caches of these tables, and from an embedded warehouse the bytes of what was deleted.
 */
VvOk vv_repair_remove_cache(const VvSession *session, const char *name, VarveError *error);
VvOk vv_repair_scrub(VvSession *session, const char *const *tables, VarveError *error);

/* definition.c; inside a transaction. */

typedef enum {
    VV_FOR_DELIVERY, /* a load or import, which may start the table anew */
    VV_FOR_DERIVATION,
    VV_FOR_APPLY,
    VV_FOR_UNDO /* which changes nothing on account of the model file */
} VvOccasion;

/* An applied table as the loads that still stand have made it. Every command that writes a
 * definition starts from this, which also clears up after an undo by an earlier release. `leaving`
 * is the load that is about to be undone or replaced, or 0. */
VvTable *vv_session_standing_table(const VvSession *session, const VvTable *applied,
                                   VvOccasion occasion, int64_t leaving, VarveError *error);
/* The standing table, or a new one, with the additions that the model file and the options bring.
 * Any other difference is VARVE_USAGE. */
VvTable *vv_session_next_table(const VvSession *session, const char *name, VvOccasion occasion,
                               VvOptions options, VarveError *error);
/* As vv_table_reconcile, with what the applied and the new contract versions ask of the table. */
VvTable *vv_reconcile_under_contracts(const VvModel *contracts, const VvTable *applied,
                                      const VvTable *wanted, GPtrArray *changes, VarveError *error);
/* The names in the option "key". */
GPtrArray *vv_key_split(const char *list, VarveError *error);
/* VARVE_REFUSED for a derived table. `deed` is what it takes none of, such as "undo". */
VvOk vv_table_refuse_derived(const VvTable *table, const char *deed, VarveError *error);
/* For a command that was given no file: VARVE_USAGE unless the table has a query. */
VvOk vv_table_need_source(const VvTable *table, VarveError *error);

/* aftermath.c; inside the write's transaction. */

typedef struct {
    const char *const *tables; /* whose rows loads, an import or an undo changed; else NULL */
    bool retypes;              /* one of those has a column of another type now */
    bool definitions_changed;  /* session->applied has a new table, column, setting or contract */
    VarveRows *plan;           /* apply's rows of table, column and change; else NULL */
    bool ignores_model_file;   /* as an undo and a snapshot do */
    bool may_lag;              /* a view that is in use may fall behind; see publish/lag/lag.h */
} VvWrite;

/* An empty one, for `plan`. */
VarveRows *vv_plan_rows_new(void);
/* Brings everything that is built on the tables up to date. session->applied must be current. */
VvOk vv_after_write(VvSession *session, const VvWrite *write, VarveError *error);
/* Applies what the model file and the contracts add to a table, or the table itself if it is new.
 */
VvOk vv_session_take_additions(VvSession *session, const char *name, VarveError *error);
/* Records those versions of `contracts` (from vv_contracts_merge) that are not applied yet. */
VvOk vv_save_contracts(VvSession *session, const VvModel *contracts, VarveError *error);

/* Records the model file's sources where they differ from the applied ones, with a row in `plan`
 * (may be NULL) for each. One that the file leaves out goes once it brings no table. */
VvOk vv_save_sources(VvSession *session, VarveRows *plan, bool *changed, VarveError *error);

/* Deliveries that land together, and whose aftermath waits for the last: a view that joins two of
 * the tables may not work in between. Ready when zeroed. */
typedef struct {
    GPtrArray *tables; /* their names; NULL-terminated */
    /* VvTable: the earlier definitions of those whose views are still to be replaced, which locks
     * their readers out until the commit */
    GPtrArray *outdated;
    bool definitions_changed, retypes, brings_contract;
} VvWritten;

/* Ends a load or import that wrote to `table`, which it takes. Publishes the table if `changed`,
 * and applies new contract versions with the additions that they need. It adds the table to
 * `written`, or for NULL calls vv_after_write. */
VvOk vv_finish_delivery(VvSession *session, VvTable *table, bool changed, VvWritten *written,
                        VarveError *error);
VvOk vv_written_follow(VvSession *session, VvWritten *written, VarveError *error);
void vv_written_clear(VvWritten *written);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvWritten, vv_written_clear)

/* renewal.c; for the views that are behind. */

/* Last in a write. */
VvOk vv_session_renew_views(VvSession *session, VarveError *error);
/* Outside a transaction, for a command that may have written nothing. A failure is a warning. */
void vv_session_renew_views_alone(VvSession *session);

#endif
