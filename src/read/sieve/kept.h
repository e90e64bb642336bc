/* The records of one file that the sieve let through, with their own lines and places. */
#ifndef VV_READ_SIEVE_KEPT_H
#define VV_READ_SIEVE_KEPT_H

#include "read/formats/formats.h"

typedef struct VvKept VvKept;

VvKept *vv_kept_new(const VvPart *part);
void vv_kept_free(VvKept *kept);
/* Copies a record of the block. `span` has the file's line. Returns the memory that it takes. */
size_t vv_kept_add(VvKept *kept, const VvBlock *block, VvRecordSpan span, int64_t place);
/* A stand-in for the part that has only these records. */
const VvPart *vv_kept_part(const VvKept *kept);

#endif
