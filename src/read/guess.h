/* For suggesting a type from the data. */
#ifndef VV_READ_GUESS_H
#define VV_READ_GUESS_H

#include "read/format.h"

/* Whether the cell is a value of `type` that has one meaning only. A code such as 007 or +31 20 is
 * no number. An empty cell could be anything. For numbers, dates, timestamps and booleans. */
bool vv_could_be(VvType type, VvSlice cell);

#endif
