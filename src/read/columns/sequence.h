/* Tells a sequence of times from one of numbers. */
#ifndef VV_READ_COLUMNS_SEQUENCE_H
#define VV_READ_COLUMNS_SEQUENCE_H

#include "read/columns/columns.h"

/* By its column's type or format; else by the delivery's first value, so that no time is ever
 * compared with a number. The slot's converter is still that of numbers. */
bool vv_sequence_holds_times(const VvLayout *layout, const VvSlot *slot);

#endif
