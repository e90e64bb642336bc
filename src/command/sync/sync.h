/* Loads all that is new in the sources, and records each outcome in varve_meta.runs. */
#ifndef VV_COMMAND_SYNC_SYNC_H
#define VV_COMMAND_SYNC_SYNC_H

#include "command/session/session.h"

/* The log's rows of the new loads, or NULL if there are none; also where `error` sums up the
 * troubles. Each of those has gone to the listener. `names` may be NULL. */
VarveRows *vv_command_sync(Varve *varve, const char *const *names, VvOptions options,
                           VarveError *error);

#endif
