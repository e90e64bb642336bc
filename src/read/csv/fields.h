/* Cuts one record that the splitter found into its cells. */
#ifndef VV_READ_CSV_FIELDS_H
#define VV_READ_CSV_FIELDS_H

#include "read/csv/splitter.h"
#include "read/format.h"

/* Fills `record`, with at most `room` cells. An empty cell is NULL, quoted or not. Cells point into
 * the block, or, where quotes were doubled, into the same stretch of `spare`, which is as long as
 * the block. */
void vv_csv_read_fields(const VvCsvBlock *block, const VvCsvSpan *span, VvCsvDialect dialect,
                        char *spare, size_t room, VvRecord *record);
/* Takes empty cells off the end of `record` while it has more than `kept`. Returns how many. */
size_t vv_csv_drop_empty_cells(VvRecord *record, VvCsvDialect dialect, size_t kept);

#endif
