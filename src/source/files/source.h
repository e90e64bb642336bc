/* The steps of opening a file, in their order, and what they share. */
#ifndef VV_SOURCE_FILES_SOURCE_H
#define VV_SOURCE_FILES_SOURCE_H

#include "source/files/files.h"

/* "-" is standard input. */
VvSource *vv_source_open(const char *path, VvMonitor *monitor, VarveError *error);
/* Replaces a gzip or zstd source by the content of all its members; leaves any other alone.
 * VARVE_REFUSED if the archive is damaged or cut short. */
VvOk vv_source_unpack(VvSource *source, VarveError *error);
/* Adds the bytes to `digest`, and sets the source's `is_skimmed` and `is_utf8`. */
VvOk vv_source_skim(VvSource *source, VvDigest *digest, VarveError *error);
/* Replaces text in the option `encoding`, or else in the detected one, by its UTF-8 form. Binary
 * files and UTF-8 are left alone, and a byte order mark stays. VARVE_REFUSED, with the line, for
 * bytes that the encoding lacks and for a mix of UTF-8 and something else. */
VvOk vv_source_decode(VvSource *source, VvOptions options, VarveError *error);

/* One step of a filter: it reads from `in`, writes to `out`, and says how much of each. */
typedef struct {
    const char *in;
    size_t in_length; /* 0 once the source is exhausted */
    char *out;
    size_t out_room;
    size_t taken, given;
} VvFlow;
typedef VvOk (*VvFilter)(void *state, VvFlow *flow, VarveError *error);

/* Replaces the bytes by what the filter makes of them, in a temporary file. What a step leaves is
 * offered again with more behind it, and the first step that moves nothing is the last. */
VvOk vv_source_filter(VvSource *source, VvFilter step, void *state, VarveError *error);
/* Whether they start a known kind of binary file. */
bool vv_has_signature(VvSlice first_bytes);

#endif
