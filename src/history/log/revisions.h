/* The definitions that a table has had. Applying one takes no load number, so the clock tells
 * which was in force for a load. */
#ifndef VV_HISTORY_LOG_REVISIONS_H
#define VV_HISTORY_LOG_REVISIONS_H

#include "history/log/log.h"
#include "model/model.h"

typedef struct {
    VvTime applied_at;
    VvTable *table;
} VvRevision;

/* An array of VvRevision, oldest first. */
GArray *vv_revisions_read(VvEngine *engine, const char *table_name, VarveError *error);
/* The place of the one that was in force when `entry` was logged. */
guint vv_revisions_find(const GArray *revisions, const VvLogEntry *entry);
const VvTable *vv_revision_table(const GArray *revisions, guint place);
/* Whether the stored column was untracked for that load, or at any time since. */
bool vv_revisions_left_untracked(const GArray *revisions, const VvLogEntry *entry,
                                 const VvColumn *column);

#endif
