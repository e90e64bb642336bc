/* The Parquet files in which a prune keeps what it deletes. */
#ifndef VV_COMMAND_REPAIR_ARCHIVE_H
#define VV_COMMAND_REPAIR_ARCHIVE_H

#include "command/session/session.h"

/* Writes the table's versions that ended by `before` to a new file in `folder`, and forces it to
 * the disk. Appends its path to `written`, also if it fails later. *count is what the file holds,
 * read back from it. */
VvOk vv_archive_write(const VvSession *session, const VvTable *table, VvTime before,
                      const char *folder, GPtrArray *written, int64_t *count, VarveError *error);

#endif
