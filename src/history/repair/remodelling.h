/* What the files of a rebuild share: how the old columns become the new ones. */
#ifndef VV_HISTORY_REPAIR_REMODELLING_H
#define VV_HISTORY_REPAIR_REMODELLING_H

#include "history/repair/repair.h"

/* remodelling.c */

/* The stored columns of `old` (VvColumn, borrowed) that become `column` of `next`. */
GPtrArray *vv_rebuild_sources(const VvTable *old, const VvTable *next, const VvColumn *column);
/* Whether keys get new ids. Appended rows keep theirs under any key. */
bool vv_rebuild_renumbers(const VvRebuild *rebuild);
/* The scope that rebuild.sql describes, or NULL. */
VvScope *vv_rebuild_scope(VvEngine *engine, const VvRebuild *rebuild, VarveError *error);
/* The table beside the one that the table's scope calls `part`. */
VvStorageName vv_rebuild_draft(const VvTable *table, const char *part);

/* misfits.c. Each is VARVE_REFUSED, with the time and values, if the history does not fit. */

VvOk vv_rebuild_check_merges(const VvSql *sql, const VvRebuild *rebuild);
VvOk vv_rebuild_check_key_is_filled(const VvSql *sql, const VvRebuild *rebuild);
/* It needs the work table `marks`. */
VvOk vv_rebuild_check_key_is_unique(const VvSql *sql, const VvRebuild *rebuild);

#endif
