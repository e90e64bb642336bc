/* Knows binary files by their first bytes, so that none is read as text. */
#ifndef VV_READ_SIGNATURE_H
#define VV_READ_SIGNATURE_H

#include "read/format.h"

enum { VV_PROBED_BYTES = 4096 };

/* Reads the start of the source into `room`, which holds VV_PROBED_BYTES. */
VvOk vv_read_first_bytes(const VvSource *source, char *room, VvSlice *first_bytes,
                         VarveError *error);
bool vv_starts_with(VvSlice bytes, const char *start, size_t length);
bool vv_has_signature(VvSlice first_bytes);
/* True for a known binary kind, and for a NUL in the first line. A later NUL is left for the
 * format to report with its line. */
bool vv_is_binary(VvSlice first_bytes);
/* VARVE_REFUSED, naming the kind of file where it is known. Returns false. */
bool vv_refuse_binary(const VvSource *source, VvSlice first_bytes, VarveError *error);

#endif
