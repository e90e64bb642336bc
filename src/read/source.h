/* The bytes of one input file, readable at any offset and from any thread. Standard input and
 * pipes are first copied to a temporary file that has no name. */
#ifndef VV_READ_SOURCE_H
#define VV_READ_SOURCE_H

#include <time.h>

#include "base/monitor.h"

typedef struct {
    char *name; /* for messages */
    int descriptor;
    int64_t size;
    struct timespec modified;
    bool is_query_result; /* see database/extract.h */
    bool is_skimmed;      /* these very bytes; see skim.h */
    bool is_utf8;         /* they are known to be valid, and without a NUL */
    VvMonitor *monitor;   /* outlives the source */
} VvSource;

/* "-" is standard input. */
VvSource *vv_source_open(const char *path, VvMonitor *monitor, VarveError *error);
void vv_source_close(VvSource *source);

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
VvOk vv_source_filter(VvSource *source, VvFilter step, void *state, VvMonitor *monitor,
                      VarveError *error);
/* Whether the name ends in .EXTENSION, in any case and before any .gz or .zst. */
bool vv_source_has_extension(const VvSource *source, const char *extension);

/* Reads exactly `length` bytes, which lie within `size`. */
VvOk vv_source_read(const VvSource *source, int64_t offset, char *buffer, size_t length,
                    VarveError *error);
/* VARVE_REFUSED if the file was written to since it was opened. */
VvOk vv_source_check_unchanged(const VvSource *source, VarveError *error);

#endif
