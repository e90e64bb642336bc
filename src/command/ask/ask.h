/* The commands that read the warehouse. Each gives the rows of its call in varve.h. */
#ifndef VV_COMMAND_ASK_ASK_H
#define VV_COMMAND_ASK_ASK_H

#include "command/session/session.h"

VarveRows *vv_command_show(Varve *varve, const char *table, VvOptions options, VarveError *error);
VarveRows *vv_command_history(Varve *varve, const char *table, const char *const *key,
                              VvOptions options, VarveError *error);
VarveRows *vv_command_changes(Varve *varve, const char *table, VvOptions options,
                              VarveError *error);
VarveRows *vv_command_errors(Varve *varve, const char *table, VvOptions options, VarveError *error);
VarveRows *vv_command_times(Varve *varve, const char *table, VvOptions options, VarveError *error);
VarveRows *vv_command_log(Varve *varve, const char *name, VvOptions options, VarveError *error);
VarveRows *vv_command_syncs(Varve *varve, VvOptions options, VarveError *error);
char *vv_command_revision(Varve *varve, VarveError *error);
VarveRows *vv_command_query(Varve *varve, const char *sql, VarveError *error);
/* With any finding, it also fills `error`. */
VarveRows *vv_command_verify(Varve *varve, const char *table, VarveError *error);
/* `versions` is NULL, or the two to compare. */
VarveRows *vv_command_objects(Varve *varve, const char *name, const int64_t *versions,
                              VarveError *error);

#endif
