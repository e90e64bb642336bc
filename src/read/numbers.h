/* Numbers in their plain spelling: a sign, digits and a decimal point; for a double also an
 * exponent. Each takes a cell that is not empty, and returns NULL or what is wrong with it. */
#ifndef VV_READ_NUMBERS_H
#define VV_READ_NUMBERS_H

#include "read/values.h"

const char *vv_read_integer(VvSlice cell, int64_t *number);
const char *vv_read_decimal(VvSlice cell, VvType type, VvUnscaled *unscaled);
const char *vv_read_double(VvSlice cell, double *number);

#endif
