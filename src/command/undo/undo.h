/* Withdraws one load, in one transaction. */
#ifndef VV_COMMAND_UNDO_UNDO_H
#define VV_COMMAND_UNDO_UNDO_H

#include "command/session/session.h"

/* The log's row of the undo. */
VarveRows *vv_command_undo(Varve *varve, const char *table, VvOptions options, VarveError *error);

#endif
