/* A query's result, as source/database/database.h lays it out. Only this process has written it,
 * so its lengths are trusted. */
#ifndef VV_READ_FORMATS_SPOOL_SPOOL_H
#define VV_READ_FORMATS_SPOOL_SPOOL_H

#include "base/rows.h"
#include "read/formats/formats.h"

extern const VvFormat vv_spool_format;

/* Its records suit any format whose cells come one by one. This appends one, of at least one cell.
 * False if that is beyond VV_MAX_RECORD_BYTES. */
bool vv_spool_pack(VvBlock *block, const VvCell *cells, size_t columns, int64_t line);
void vv_spool_unpack(const VvBlock *block, const VvRecordSpan *span, size_t columns,
                     VvRecord *record);
/* Writes a block of such records, with consecutive lines, to the end of a temporary source. */
VvOk vv_spool_append(VvSource *spool, const VvBlock *block, VarveError *error);
/* Reads the one at *offset, and moves that past it. At the end it leaves the block empty. */
VvOk vv_spool_read(const VvSource *spool, int64_t *offset, size_t columns, VvBlock *block,
                   VarveError *error);

#endif
