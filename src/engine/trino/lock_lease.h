/* How a lock's holder shows that it lives: a thread keeps moving the time of expiry that stands in
 * the comment of the lock's view. */
#ifndef VV_ENGINE_TRINO_LOCK_LEASE_H
#define VV_ENGINE_TRINO_LOCK_LEASE_H

#include "engine/trino/lock.h"

typedef struct VvTrinoLease VvTrinoLease;

/* Microseconds that go on while the machine sleeps. */
int64_t vv_trino_ticks(void);

/* Makes the view `name` in varve_work, and keeps it alive. `survey` gives the time. */
VvTrinoLease *vv_trino_lease_start(VvTrino *trino, const char *name, const VvTrinoSurvey *survey,
                                   VarveError *error);
bool vv_trino_lease_holds(VvTrinoLease *lease);
/* Drops the view, if it can. */
void vv_trino_lease_end(VvTrinoLease *lease);

/* Judges another's comment. Returns who it is, or NULL if it has expired or its process is gone. */
char *vv_trino_lease_holder(const char *comment, VvTime now);

#endif
