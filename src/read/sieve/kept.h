/* The records of one CSV file that the sieve kept back, with their own lines and places. */
#ifndef VV_READ_SIEVE_KEPT_H
#define VV_READ_SIEVE_KEPT_H

#include "read/csv/csv.h"

typedef struct VvKept VvKept;

/* The part must outlive them. */
VvKept *vv_kept_new(const VvPart *part);
void vv_kept_free(VvKept *kept);

/* Copies a record, in the file's order. Returns the memory that it takes. */
size_t vv_kept_add(VvKept *kept, const VvCsvBlock *block, VvCsvSpan span, int64_t place);
/* A stand-in for the part that has only these records. Add none after this. */
const VvPart *vv_kept_part(VvKept *kept);

#endif
