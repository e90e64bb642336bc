/* Brings text of any encoding to UTF-8, before its format is known. */
#ifndef VV_READ_ENCODING_H
#define VV_READ_ENCODING_H

#include "base/options.h"
#include "read/source.h"

/* Replaces text in the option `encoding`, or else in the detected one, by its UTF-8 form. Binary
 * files and UTF-8 are left alone, and a byte order mark stays. VARVE_REFUSED, with the line, for
 * bytes that the encoding lacks and for a mix of UTF-8 and something else. */
VvOk vv_source_decode(VvSource *source, VvOptions options, VvMonitor *monitor, VarveError *error);

#endif
