/* The files of a folder, compiled into the program by cmake/embed.cmake. */
#ifndef VV_BASE_EMBEDDED_H
#define VV_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* relative to the embedded folder */
    const char *text; /* NUL-terminated */
} VvEmbeddedFile;

/* Ends with a NULL path. */
extern const VvEmbeddedFile vv_sql_files[];

#endif
