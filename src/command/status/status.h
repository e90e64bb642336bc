/* Whether each table is as it should be: on time, and without an open trouble. */
#ifndef VV_COMMAND_STATUS_STATUS_H
#define VV_COMMAND_STATUS_STATUS_H

#include "command/session/session.h"

/* A row for `table`, or for NULL each. Unless all are ok, `error` is set beside them. */
VarveRows *vv_command_status(Varve *varve, const char *table, VvOptions options, VarveError *error);

#endif
