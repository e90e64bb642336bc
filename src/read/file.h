/* One file of a delivery, opened and digested but not yet understood. So a file that was loaded
 * before is known even where today's flags could not read it. */
#ifndef VV_READ_FILE_H
#define VV_READ_FILE_H

#include "base/digest.h"
#include "base/options.h"
#include "read/source.h"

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
/* The same for the result of a query. Takes `source`, which is NULL after a failure. */
VvOk vv_files_add_result(GPtrArray *files, VvSource *source, VvMonitor *monitor, VarveError *error);
/* The NULL-terminated `paths`, of which there must be one. */
GPtrArray *vv_files_open(const char *const *paths, VvOptions options, VvMonitor *monitor,
                         VarveError *error);
/* Of the text of all of them, in order. */
VvOk vv_files_digest(const GPtrArray *files, VvDigestText *text, VarveError *error);
/* What the log calls it: its base name as valid UTF-8, or "stdin". The caller frees it. */
char *vv_file_label(const char *path);

#endif
