/* An applied table as the loads that still stand have made it. Every command that writes a
 * definition starts from this, which also clears up after an undo by an earlier release. */
#ifndef VV_COMMAND_STANDING_H
#define VV_COMMAND_STANDING_H

#include "command/session.h"

typedef enum {
    VV_FOR_DELIVERY, /* a load or import, which may start the table anew */
    VV_FOR_APPLY,
    VV_FOR_UNDO /* which changes nothing on account of the model file */
} VvOccasion;

typedef struct {
    bool is_bare;     /* the table has had loads, and none stands */
    bool loses_first; /* no standing load is older than the one that is leaving */
} VvStanding;

/* Inside a transaction. `leaving` is the load that is about to be undone or replaced, or 0.
 * `standing` may be NULL. */
VvTable *vv_standing_table(const VvSession *session, const VvTable *applied, VvOccasion occasion,
                           int64_t leaving, VvStanding *standing, VarveError *error);

#endif
