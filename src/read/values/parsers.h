/* Numbers, dates and times as people write them; docs/reference/types.md lists the spellings. */
#ifndef VV_READ_VALUES_PARSERS_H
#define VV_READ_VALUES_PARSERS_H

#include "read/values/values.h"

#define VV_NOT_IN_FORMAT "does not match the column's format"

/* As vv_convert_written, for a cell that is not empty and a numeric type. */
const char *vv_read_number(VvSlice cell, VvType type, const VvSpelling *spelling, VvValue *value,
                           VvClue *clue);
/* As vv_convert_written, for a cell that is not empty and a date or timestamp. */
const char *vv_read_time(VvSlice cell, const VvConverter *converter, const VvSpelling *spelling,
                         VvValue *value, VvClue *clue);
/* The same for a time that is written out, to the microsecond at most. */
const char *vv_read_written_time(VvSlice cell, const VvConverter *converter,
                                 const VvSpelling *spelling, VvValue *value, VvClue *clue);

#endif
