/* How far a table's source has been read. The log keeps it with each load, as "COLUMN >= VALUE",
 * or "COLUMN >= " for the very start, so that an undo winds it back by itself. */
#ifndef VV_HISTORY_LOAD_WATERMARK_H
#define VV_HISTORY_LOAD_WATERMARK_H

#include "history/load/steps.h"

/* Runs the table's source query: for a delta, from the standing watermark on. Sets *from to the
 * log's text for where it started, or to NULL if the source has no watermark. */
VvExtract *vv_watermark_extract(VvEngine *engine, const VvTable *table, const VvDelivery *delivery,
                                char **from, VarveError *error);
/* Sets the watermark of the load's entry, once its rejected rows are counted. */
void vv_watermark_record(VvLoad *load);

#endif
