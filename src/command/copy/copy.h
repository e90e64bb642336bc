/* `copy`: the whole warehouse into an empty one, or over an earlier copy in a file. */
#ifndef VV_COMMAND_COPY_COPY_H
#define VV_COMMAND_COPY_COPY_H

#include "command/session/session.h"

/* The options have "to". The rows are each table's name and what is stored of it. */
VarveRows *vv_command_copy(Varve *varve, VvOptions options, VarveError *error);

#endif
