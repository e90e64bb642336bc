/* Makes, lists, verifies and shows snapshots. Each gives the rows of its call in varve.h. */
#ifndef VV_COMMAND_SNAPSHOT_SNAPSHOT_H
#define VV_COMMAND_SNAPSHOT_SNAPSHOT_H

#include "command/session/session.h"

VarveRows *vv_command_snapshot_create(Varve *varve, VvOptions options, VarveError *error);
VarveRows *vv_command_snapshot_list(Varve *varve, const char *snapshot, VarveError *error);
VarveRows *vv_command_snapshot_verify(Varve *varve, const char *snapshot, VarveError *error);
VarveRows *vv_command_snapshot_show(Varve *varve, const char *table, VvOptions options,
                                    VarveError *error);
VarveRows *vv_command_snapshot_changes(Varve *varve, const char *table, VvOptions options,
                                       VarveError *error);
VarveRows *vv_command_snapshot_drop(Varve *varve, const char *snapshot, VvOptions options,
                                    VarveError *error);

#endif
