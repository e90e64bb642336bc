/* Numbers as people write them; docs/types.md lists the spellings. */
#ifndef VV_READ_NUMBERS_H
#define VV_READ_NUMBERS_H

#include "read/values.h"

/* As vv_convert_written, for a cell that is not empty and a numeric type. */
const char *vv_read_number(VvSlice cell, VvType type, const VvSpelling *spelling, VvValue *value,
                           VvClue *clue);

#endif
