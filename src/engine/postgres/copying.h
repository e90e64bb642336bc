/* Rows in the binary format of COPY, on their way into or out of the server. The checksum of such
 * rows is of their bytes, which are the same from the server and from binary.c. */
#ifndef VV_ENGINE_POSTGRES_COPYING_H
#define VV_ENGINE_POSTGRES_COPYING_H

#include "base/slice.h"
#include "engine/postgres/connection.h"

/* Where rows go. */
typedef struct {
    VvPg *pg;             /* which awaits them, or NULL if they are only summed up */
    VvChecksum *checksum; /* or NULL */
    GString *packet;      /* the next row is appended to it */
} VvPgInflow;

VvPgInflow vv_pg_inflow_begin(VvPg *pg, VvChecksum *checksum);
/* Takes the row that begins at `start` in the packet. */
VvOk vv_pg_inflow_take(VvPgInflow *inflow, size_t start, VarveError *error);
/* Always due. Unless `is_whole`, the server discards the rows, and the error stays as it is. */
VvOk vv_pg_inflow_end(VvPgInflow *inflow, bool is_whole, VarveError *error);

/* The rows of a query on the server. */
typedef struct {
    VvPg *pg;
    VvChecksum *checksum; /* or NULL */
    char *message;        /* the last that came */
    bool has_header, is_over;
} VvPgOutflow;

VvOk vv_pg_outflow_begin(VvPgOutflow *outflow, const char *query, VarveError *error);
/* The row lasts until the next call. After the last one it is empty. */
VvOk vv_pg_outflow_next(VvPgOutflow *outflow, VvSlice *row, VarveError *error);
/* Due after a beginning that succeeded. `is_whole` is as for an inflow. */
VvOk vv_pg_outflow_end(VvPgOutflow *outflow, bool is_whole, VarveError *error);

/* bring.c: the rows of a query on the embedded DuckDB. `label` is as in VvTransfer. */
VvOk vv_pg_encode_query(VvEngine *embedded, const char *query, const char *label,
                        VvPgInflow *inflow, VarveError *error);
/* take.c: a transfer from the server to the embedded DuckDB. The scope has its table and columns.
 */
VvOk vv_pg_take(const VvTransfer *transfer, VvScope *scope, VvChecksum *checksum,
                VarveError *error);

#endif
