/* Parquet, streamed as text from a scratch DuckDB. A record's line is its row number, from 1. */
#ifndef VV_READ_FORMATS_PARQUET_PARQUET_H
#define VV_READ_FORMATS_PARQUET_PARQUET_H

#include "read/formats/formats.h"

extern const VvFormat vv_parquet_format;

#endif
