/* Delimited text in UTF-8, whose first record below any titles is its header. */
#ifndef VV_READ_CSV_CSV_H
#define VV_READ_CSV_CSV_H

#include "read/format.h"

extern const VvFormat vv_csv_format;

#endif
