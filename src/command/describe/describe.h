/* Describes the applied model: as YAML, as rows, as sources for dbt, and one table as SQL. */
#ifndef VV_COMMAND_DESCRIBE_DESCRIBE_H
#define VV_COMMAND_DESCRIBE_DESCRIBE_H

#include "command/session/session.h"

char *vv_command_model(Varve *varve, VarveError *error);
char *vv_command_dbt_sources(Varve *varve, VarveError *error);
VarveRows *vv_command_tables(Varve *varve, VarveError *error);
VarveRows *vv_command_contracts(Varve *varve, VarveError *error);
VarveRows *vv_command_lineage(Varve *varve, VarveError *error);
char *vv_command_sql(Varve *varve, const char *name, VvOptions options, VarveError *error);

#endif
