/* The table of formats, and the choice among them. */
#ifndef VV_READ_PART_H
#define VV_READ_PART_H

#include "read/formats/formats.h"

/* Chooses the format and reads the header, and a frame into its source. The source and `expected`
 * must outlive the part. */
VvPart *vv_part_open(VvSource *source, const VvExpected *expected, VarveError *error);
void vv_part_close(VvPart *part);

#endif
