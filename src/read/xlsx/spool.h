/* Bytes that are appended to a nameless temporary file and then mapped, so that the system can
 * drop them from memory at any time. */
#ifndef VV_READ_XLSX_SPOOL_H
#define VV_READ_XLSX_SPOOL_H

#include <stdio.h>

#include "base/error.h"

/* Ready when zeroed. */
typedef struct {
    FILE *file;
    size_t length;
    char *bytes; /* once mapped; NULL if there are none */
} VvSpool;

VvOk vv_spool_append(VvSpool *spool, const void *bytes, size_t length, VarveError *error);
/* Ends the appending. */
VvOk vv_spool_map(VvSpool *spool, VarveError *error);
void vv_spool_clear(VvSpool *spool);

#endif
