/* The columns of a Parquet file, and the types that they get. */
#ifndef VV_READ_PARQUET_SCHEMA_H
#define VV_READ_PARQUET_SCHEMA_H

#include "engine/sql.h"
#include "read/format.h"

/* Fills the header from the file at the scope's `path`, and adds the list `columns` to the scope,
 * for read/parquet_rows. A column that cannot be read exactly is VARVE_REFUSED. */
VvOk vv_parquet_read_schema(const VvSql *sql, const VvSource *source, VvHeader *header);

#endif
