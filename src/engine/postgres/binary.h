/* DuckDB's values in the binary format of PostgreSQL's COPY. */
#ifndef VV_ENGINE_POSTGRES_BINARY_H
#define VV_ENGINE_POSTGRES_BINARY_H

#include "base/value.h"
#include "engine/duckdb/duckdb.h"

enum { VV_PG_HEADER_BYTES = 19, VV_PG_TRAILER_BYTES = 2 };

/* The column type that takes what vv_pg_put_row writes for `logical`; empty if there is none. */
VvTypeText vv_pg_binary_type(duckdb_logical_type logical);
void vv_pg_put_header(GString *out);
/* Writes the very bytes that the server would send for these values. Returns `width`, or the first
 * column whose text holds a NUL, which the server cannot store. */
idx_t vv_pg_put_row(GString *out, const VvVector *vectors, idx_t width, idx_t row);
void vv_pg_put_trailer(GString *out);

/* Reads the row at *at, and moves past it. Texts stay where they are, and a double is whatever its
 * bits say. Returns `width`, or the first column whose value DuckDB cannot hold. */
size_t vv_pg_take_row(const char **at, const VvType *types, size_t width, VvValue *values);

#endif
