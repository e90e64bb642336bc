/* Writing to a file descriptor. */
#ifndef VV_BASE_IO_H
#define VV_BASE_IO_H

#include <stdbool.h>
#include <stddef.h>

/* False, with errno set, unless every byte was written. */
bool vv_write_all(int descriptor, const char *bytes, size_t length);

#endif
