/* Adopts another tool's history, in one transaction. */
#ifndef VV_COMMAND_IMPORT_IMPORT_H
#define VV_COMMAND_IMPORT_IMPORT_H

#include "command/session/session.h"

/* The log's row of the import. The options hold a style. It reads `frame`, which stays the
 * caller's, else `file`, else the source. */
VarveRows *vv_command_import(Varve *varve, const char *table, const char *file,
                             struct ArrowArrayStream *frame, VvOptions options, VarveError *error);

#endif
