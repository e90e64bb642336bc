/* Moves rows from one warehouse to another as they are, and tells whether they have arrived. */
#ifndef VV_ENGINE_TRANSFER_H
#define VV_ENGINE_TRANSFER_H

#include "engine/engine.h"

/* Of a set of rows in any order. Ready when zeroed. */
typedef struct {
    int64_t rows;
    uint64_t sum; /* of a hash of each */
} VvChecksum;

typedef struct {
    VvEngine *from, *to;    /* at least one is a server */
    const char *query;      /* on `from` */
    const char *table;      /* SQL, on `to`; made in the transaction that is open there */
    const VarveRows *shape; /* the query's columns, which the table has by name and type */
    const char *label;      /* an integer column by which a message names a row, if there is one */
} VvTransfer;

/* Appends the rows, and takes their checksum as they leave `from`. A value that `to` cannot hold is
 * VARVE_REFUSED. */
VvOk vv_transfer(const VvTransfer *transfer, VvChecksum *checksum, VarveError *error);
/* Of a query on `engine`, such that it can be compared with one from `peer` or from a transfer
 * between the two. */
VvOk vv_checksum(VvEngine *engine, const VvEngine *peer, const char *query, VvChecksum *checksum,
                 VarveError *error);

#endif
