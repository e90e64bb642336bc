/* Rows of cells as the records of a block, and back. Most of the functions are a VvFormat's.
 */
#ifndef VV_READ_FORMATS_COLUMNAR_RECORDS_H
#define VV_READ_FORMATS_COLUMNAR_RECORDS_H

#include "base/rows.h"
#include "read/formats/columnar/schema.h"

enum { VV_COLUMNAR_BLOCK_BYTES = 256 * 1024 };

/* The first member of either format's file. */
typedef struct {
    const VvSource *source;
    GArray *kinds; /* VvCellKind, by field */
} VvColumnarFile;

/* Appends a record to the block. VARVE_REFUSED beyond VV_MAX_RECORD_BYTES. */
VvOk vv_columnar_pack(const VvColumnarFile *file, const VvCell *cells, int64_t line, VvBlock *block,
                      VarveError *error);

void *vv_columnar_batch_new(void *file);
void vv_columnar_batch_free(void *data);
/* The batch's own, which its `take` fills and then gives it. */
VvBlock *vv_columnar_block(void *batch);
void vv_columnar_give(void *data, const VvBlock *block);
VvOk vv_columnar_next(void *data, VvRecord *record, VarveError *error);
void vv_columnar_describe(const void *file, const int *fields, size_t count, GString *terms);

#endif
