/* Settles, column by column, how a delivery's ambiguous numbers and dates are read: by the first
 * value that can be read in only one way, else as earlier deliveries did. What a delivery proves
 * becomes the column's proven_format, and a part of its settled_format.
 *
 * Only the first records are read in advance. A longer search starts when a later value needs it,
 * so a column of plain integers or ISO dates never costs a second pass. */
#ifndef VV_READ_COLUMNS_INFER_H
#define VV_READ_COLUMNS_INFER_H

#include "read/columns/columns.h"

/* Covers the layout's slots that have `is_inferred`. */
VvInference *vv_inference_new(const VvLayout *layout, VvMonitor *monitor, VarveError *error);
void vv_inference_free(VvInference *inference);

/* For a cell of that slot whose clue is not empty. Gives the reading to use, or VARVE_REFUSED
 * without the place, if the cell stays ambiguous or contradicts its column. For any thread. */
VvOk vv_inference_ask(VvInference *inference, size_t slot, VvSlice cell, const VvClue *clue,
                      VvConvention *reading, VarveError *error);
/* Whether what it knew in advance is enough to answer for this clue. For any thread. */
bool vv_inference_knew(const VvInference *inference, size_t slot, const VvClue *clue);

#endif
