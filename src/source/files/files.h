/* The bytes of a delivery's files: opened, unpacked, brought to UTF-8 and digested, but not yet
 * understood. So a file that was loaded before is known even where today's flags could not read it.
 *
 * Standard input, pipes, and whatever is unpacked or converted go to a temporary file first. */
#ifndef VV_SOURCE_FILES_FILES_H
#define VV_SOURCE_FILES_FILES_H

#include <time.h>

#include "base/monitor.h"
#include "base/options.h"
#include "base/slice.h"
#include "base/system/system.h"

enum { VV_MAX_RECORD_BYTES = 64 * 1024 * 1024 };

/* Bytes that can be read at any offset and from any thread. */
typedef struct {
    char *name; /* for messages */
    int descriptor;
    int64_t size;
    struct timespec modified;
    bool is_query_result; /* a spool; see source/database/database.h */
    bool is_skimmed;      /* these very bytes have been digested */
    bool is_utf8;         /* they are known to be valid, and without a NUL */
    VvMonitor *monitor;   /* outlives the source */
} VvSource;

/* For a regular file that is open already. The descriptor stays the caller's. */
VvSource *vv_source_of(int descriptor, const char *name, VvMonitor *monitor, VarveError *error);
void vv_source_close(VvSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSource, vv_source_close)
/* Whether the name ends in .EXTENSION, in any case and before any .gz or .zst. */
bool vv_source_has_extension(const VvSource *source, const char *extension);
/* Reads exactly `length` bytes, which lie within `size`. */
VvOk vv_source_read(const VvSource *source, int64_t offset, char *buffer, size_t length,
                    VarveError *error);
/* VARVE_REFUSED if the file was written to since it was opened. */
VvOk vv_source_check_unchanged(const VvSource *source, VarveError *error);

/* Opens a file in $TMPDIR that has no name. -1, with errno set, if it cannot. */
int vv_temporary_file(void);

enum { VV_PROBED_BYTES = 4096 };

/* Reads the start of the source into `room`, which holds VV_PROBED_BYTES. */
VvOk vv_read_first_bytes(const VvSource *source, char *room, VvSlice *first_bytes,
                         VarveError *error);
/* True for a known binary kind, and for a NUL in the first line. A later NUL is left for the
 * format to report with its line. */
bool vv_is_binary(VvSlice first_bytes);
/* VARVE_REFUSED, naming the kind of file where it is known. Returns false. */
bool vv_refuse_binary(const VvSource *source, VvSlice first_bytes, VarveError *error);

typedef struct {
    char *path;
    VvSource *source;    /* unpacked, and in UTF-8 unless it is binary or there is a problem */
    VvDigestText bytes;  /* unpacked, as they came */
    VvDigestText text;   /* in UTF-8; most files are that already */
    VarveError *problem; /* or NULL; why it cannot be decoded */
} VvFile;

/* An empty array that owns its VvFile items. */
GPtrArray *vv_files_new(void);
/* Appends the file at `path`, where "-" is standard input. Of `options` it reads "encoding". */
VvOk vv_files_add(GPtrArray *files, const char *path, VvOptions options, VvMonitor *monitor,
                  VarveError *error);
/* The same for the result of a query, which needs no unpacking or decoding. Takes `source`. */
VvOk vv_files_add_result(GPtrArray *files, VvSource *source, VarveError *error);
/* The NULL-terminated `paths`, of which there must be one. */
GPtrArray *vv_files_open(const char *const *paths, VvOptions options, VvMonitor *monitor,
                         VarveError *error);
/* Of the text of all of them, in order. */
VvOk vv_files_digest(const GPtrArray *files, VvDigestText *text, VarveError *error);
/* What the log calls it: its base name as valid UTF-8, or "stdin". The caller frees it. */
char *vv_file_label(const char *path);

#endif
