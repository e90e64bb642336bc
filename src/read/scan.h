/* One reading of all parts of a delivery, shared by any number of threads. Each thread has a
 * cursor, takes a batch of records under the scan's lock, and then validates them on its own. */
#ifndef VV_READ_SCAN_H
#define VV_READ_SCAN_H

#include "read/columns/columns.h"

typedef struct VvScan VvScan;
typedef struct VvCursor VvCursor;

VvScan *vv_scan_new(const VvLayout *layout, VvMonitor *monitor);
void vv_scan_free(VvScan *scan);

VvCursor *vv_cursor_new(const VvLayout *layout, bool wants_fingerprints);
void vv_cursor_free(VvCursor *cursor);

/* Says how many rows are ready, taking another batch if none is; 0 at the end. Ends the life of
 * the texts of all earlier rows of this cursor. */
VvOk vv_cursor_fill(VvCursor *cursor, VvScan *scan, size_t *ready, VarveError *error);
/* The next ready row: the layout's slots, then its bookkeeping columns. NULL on failure. */
const VvValue *vv_cursor_next(VvCursor *cursor, VarveError *error);
/* The place in the delivery of the row that comes next, or that failed. */
int64_t vv_cursor_place(const VvCursor *cursor);

#endif
