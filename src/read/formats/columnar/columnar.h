/* The formats whose typed columns a scratch DuckDB decodes. Equal data gives equal rows in both. A
 * record's line is its row number, from 1.
 *
 *   parquet.c   a file, which each pass streams as text
 *   frame.c     an Arrow stream, which can be read only once and so is kept in its source
 *   schema.c    the header of either
 *   records.c   the records of either, from blocks of cells
 *   packed.c    a frame's cells that are no text */
#ifndef VV_READ_FORMATS_COLUMNAR_COLUMNAR_H
#define VV_READ_FORMATS_COLUMNAR_COLUMNAR_H

#include "read/formats/formats.h"

/* The second has no `probe` and no `open`. */
extern const VvFormat vv_parquet_format, vv_frame_format;

/* As a format's `open`. Reads the source's stream to its end into the source, and sets its digest,
 * which does not depend on how the rows were cut into batches. */
void *vv_frame_open(VvSource *source, const VvExpected *expected, VvHeader *header,
                    VarveError *error);

#endif
