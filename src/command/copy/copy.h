#ifndef VV_COMMAND_COPY_COPY_H
#define VV_COMMAND_COPY_COPY_H

#include "command/session/session.h"

VarveRows *vv_command_copy(Varve *varve, VvOptions options, VarveError *error);

#endif
