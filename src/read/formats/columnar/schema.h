/* The columns of a Parquet file, and those that the table takes from within them. */
#ifndef VV_READ_FORMATS_PARQUET_SCHEMA_H
#define VV_READ_FORMATS_PARQUET_SCHEMA_H

#include "engine/sql.h"
#include "read/formats/formats.h"

/* Fills the header from the file at the scope's `path`, and adds the lists `given` and `columns` to
 * the scope, for read/parquet_rows. Appends to `rests`, for each field, NULL or the path that is
 * left within its JSON text: DuckDB would round the numbers there. A column that cannot be read
 * exactly is VARVE_REFUSED. */
VvOk vv_parquet_read_schema(const VvSql *sql, const VvSource *source, const VvExpected *expected,
                            VvHeader *header, GPtrArray *rests);

#endif
