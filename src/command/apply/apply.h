/* Brings the warehouse in line with the model file: every table, or none. */
#ifndef VV_COMMAND_APPLY_APPLY_H
#define VV_COMMAND_APPLY_APPLY_H

#include "command/session/session.h"

/* One row for each change. */
VarveRows *vv_command_apply(Varve *varve, VvOptions options, VarveError *error);

#endif
