/* Rows in Arrow's columnar layout. DuckDB's own conversion gives batches of 2,048 rows, which slow
 * every later step of a frame, and in types that differ from a server's for the same column. */
#ifndef VV_ENGINE_ARROW_BATCH_H
#define VV_ENGINE_ARROW_BATCH_H

#include "base/rows.h"

/* A reference-counted box. */
typedef struct VvBatch VvBatch;

/* The next rows, which must have chunks. NULL at their end, and on failure. `rest` starts zeroed,
 * and keeps what a batch has left of a chunk. */
VvBatch *vv_batch_read(VarveRows *rows, VvChunk *rest, VarveError *error);
void vv_batch_release(VvBatch *batch);
int64_t vv_batch_length(const VvBatch *batch);
/* The array shares the batch's memory, and keeps it. */
void vv_batch_export(VvBatch *batch, struct ArrowArray *array);

#endif
