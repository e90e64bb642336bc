/* Makes the rows of a delivery: the layout's slots, then its bookkeeping columns. One reading of
 * all its parts is shared by any number of threads. Each has a cursor, takes a batch of records
 * under the scan's lock, and then validates them on its own. */
#ifndef VV_READ_SCAN_H
#define VV_READ_SCAN_H

#include "engine/relation.h"
#include "read/columns/columns.h"

extern const VvRowMaker vv_delivery_rows;

#endif
