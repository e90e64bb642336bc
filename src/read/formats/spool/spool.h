/* A query's result, as source/database/database.h lays it out. Only this process has written it,
 * so its lengths are trusted. */
#ifndef VV_READ_FORMATS_SPOOL_SPOOL_H
#define VV_READ_FORMATS_SPOOL_SPOOL_H

#include "read/formats/formats.h"

extern const VvFormat vv_spool_format;

#endif
