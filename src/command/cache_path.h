/* Where the sieve keeps a table's cache: beside an embedded warehouse, and for a server in the
 * user's cache folder. */
#ifndef VV_COMMAND_CACHE_PATH_H
#define VV_COMMAND_CACHE_PATH_H

#include "command/session.h"

char *vv_cache_path(const Varve *varve, const VvEngine *engine, const VvTable *table);

#endif
