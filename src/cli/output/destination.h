/* Where results go: standard output, a device or pipe, or a file. A file is written under another
 * name and renamed when complete, so a failure leaves what was there. */
#ifndef VV_CLI_OUTPUT_DESTINATION_H
#define VV_CLI_OUTPUT_DESTINATION_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream;
    char *name;       /* for messages */
    char *final_path; /* these two are NULL unless it is a file */
    char *draft_path;
    bool reader_left; /* a write failed because the pipe was closed, which is no error */
} Destination;

/* `path` is NULL or "-" for standard output. Refuses a warehouse, and any of the NULL-terminated
 * paths `in_use`. Start from a zeroed struct, and clear it whatever the outcome. */
VvOk destination_open(Destination *destination, const char *path, const char *const *in_use,
                      VarveError *error);
VvOk destination_write(Destination *destination, const char *bytes, size_t length,
                       VarveError *error);
/* Flushes, and puts a file in its place. */
VvOk destination_commit(Destination *destination, VarveError *error);
/* Removes a file that was not committed. */
void destination_clear(Destination *destination);

#endif
