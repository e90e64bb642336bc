/* Compressed input, known by its first bytes whatever its name. */
#ifndef VV_READ_UNPACK_H
#define VV_READ_UNPACK_H

#include "read/source.h"

/* Replaces a gzip or zstd source by the content of all its members; leaves any other alone.
 * VARVE_REFUSED if the archive is damaged or cut short. */
VvOk vv_source_unpack(VvSource *source, VvMonitor *monitor, VarveError *error);

#endif
