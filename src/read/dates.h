/* Dates and times as people write them; docs/types.md lists the spellings. */
#ifndef VV_READ_DATES_H
#define VV_READ_DATES_H

#include "read/values.h"

/* As vv_convert_written, for a cell that is not empty and a date or timestamp. */
const char *vv_read_time(VvSlice cell, const VvConverter *converter, const VvSpelling *spelling,
                         VvValue *value, VvClue *clue);

#endif
