/* The commands that drop, rename, rebuild and prune a table. */
#ifndef VV_COMMAND_REPAIR_REPAIR_H
#define VV_COMMAND_REPAIR_REPAIR_H

#include "command/session/session.h"

VarveRows *vv_command_drop(Varve *varve, const char *name, VvOptions options, VarveError *error);
VarveRows *vv_command_rename(Varve *varve, const char *name, const char *new_name,
                             VvOptions options, VarveError *error);
VarveRows *vv_command_rebuild(Varve *varve, const char *name, VvOptions options, VarveError *error);
/* `name` is NULL for all tables. */
VarveRows *vv_command_prune(Varve *varve, const char *name, VvOptions options, VarveError *error);

#endif
