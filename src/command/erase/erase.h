/* Removes one key's values, or lifts its erasure: one transaction, and then the files. */
#ifndef VV_COMMAND_ERASE_ERASE_H
#define VV_COMMAND_ERASE_ERASE_H

#include "command/session/session.h"

/* The log's row of the erasure. */
VarveRows *vv_command_erase(Varve *varve, const char *name, const char *const *key,
                            VvOptions options, VarveError *error);

#endif
