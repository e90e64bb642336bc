/* The handle of varve.h, and one call's hold on the warehouse. */
#ifndef VV_COMMAND_SESSION_H
#define VV_COMMAND_SESSION_H

#include "base/options.h"
#include "engine/engine.h"
#include "model/model.h"

struct Varve {
    char *location;
    char *model_path; /* NULL without a model file */
    VvModel *wanted;  /* empty without one */
    double wait_seconds;
    int64_t memory_bytes;
    VvMonitor monitor;
};

typedef struct {
    VvEngine *engine;
    VvModel *applied; /* when writing, valid from vv_session_begin on */
    const VvModel *wanted;
    VvAccess access;
    bool is_stand_in;
    bool is_sharing; /* loads of other tables may commit during this transaction */
    bool is_load;    /* so its commits must be quick; see vv_objects_record */
} VvSession;

/* Every public call starts here. Clears the error and an earlier interrupt. */
VvSession *vv_session_open(Varve *varve, VvAccess access, VarveError *error);
/* For reading. Where there is no warehouse yet, an empty one in memory stands in for it. */
VvSession *vv_session_open_or_empty(Varve *varve, VarveError *error);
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
/* Hands `rows` (NULL after a failure) to the caller together with the session, which closes when
 * they are freed. `out` may be NULL. Returns the call's status. */
VarveStatus vv_session_deliver(VvSession *session, VarveRows *rows, VarveRows **out,
                               VarveError *error);

#endif
