/* The snapshots' share of other calls. */
#ifndef VV_API_SNAPSHOT_H
#define VV_API_SNAPSHOT_H

#include "command/session.h"

/* varve_show with the option "snapshot". */
VarveStatus vv_show_snapshot(Varve *varve, const char *table, VvOptions options, VarveRows **rows,
                             VarveError *error);

#endif
