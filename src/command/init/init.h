/* Suggests a model from sample extracts, or from a database. No warehouse is opened. */
#ifndef VV_COMMAND_INIT_INIT_H
#define VV_COMMAND_INIT_INIT_H

#include "command/session/session.h"

/* The YAML. `files` is not empty. */
char *vv_command_init(Varve *varve, const char *const *files, VvOptions options, VarveError *error);

#endif
