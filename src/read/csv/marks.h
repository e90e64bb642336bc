/* Finds the bytes at which a record can end or its quoting can change. */
#ifndef VV_READ_CSV_MARKS_H
#define VV_READ_CSV_MARKS_H

#include "read/csv/mask.h"

/* Gives each of `count` times VV_MASK_BYTES bytes a mask of its LFs, CRs and quotes. */
typedef void (*VvMarker)(const char *bytes, size_t count, char quote, uint64_t *masks);

/* Those that this processor can run, the fastest first, ending with NULL. */
const VvMarker *vv_markers(void);

#endif
