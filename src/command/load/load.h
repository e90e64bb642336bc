/* Loads files, a query or the source: one transaction for each delivery of a series. */
#ifndef VV_COMMAND_LOAD_LOAD_H
#define VV_COMMAND_LOAD_LOAD_H

#include "command/session/session.h"

/* The log's rows of the deliveries that were taken, also where `error` tells of a later one. */
/* `frame` is NULL, or stands in place of the files, and stays the caller's. */
VarveRows *vv_command_load(Varve *varve, const char *table, const char *const *files,
                           struct ArrowArrayStream *frame, VvOptions options, VarveError *error);

#endif
