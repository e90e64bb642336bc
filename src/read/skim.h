/* The one pass over a source's bytes that comes before its format is known. */
#ifndef VV_READ_SKIM_H
#define VV_READ_SKIM_H

#include "base/digest.h"
#include "read/source.h"

/* Adds the bytes to `digest`, and sets the source's `is_skimmed` and `is_utf8`. */
VvOk vv_source_skim(VvSource *source, VvDigest *digest, VarveError *error);

#endif
