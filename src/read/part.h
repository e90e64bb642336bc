/* The table of formats, and the choice among them. */
#ifndef VV_READ_PART_H
#define VV_READ_PART_H

#include "read/formats/formats.h"

/* Chooses the format and reads the header. The source must outlive the part. */
VvPart *vv_part_open(const VvSource *source, VvOptions options, GHashTable *known_names,
                     VarveError *error);
void vv_part_close(VvPart *part);

#endif
