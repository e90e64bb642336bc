/* DuckDB's values in the binary format of PostgreSQL's COPY. */
#ifndef VV_ENGINE_POSTGRES_BINARY_H
#define VV_ENGINE_POSTGRES_BINARY_H

#include "engine/duckdb/duckdb.h"

/* The column type that takes what vv_pg_put_row writes for `logical`; empty if there is none. */
VvTypeText vv_pg_binary_type(duckdb_logical_type logical);
void vv_pg_put_header(GString *out);
/* Returns `width`, or the first column whose text holds a NUL, which the server cannot store. */
idx_t vv_pg_put_row(GString *out, const VvVector *vectors, idx_t width, idx_t row);
void vv_pg_put_trailer(GString *out);

#endif
