/* A delivery that is the result of a query on the warehouse's own engine.
 *
 * The query runs once, into a work table, and its rows stay on the engine. Only those that SQL
 * cannot vouch for, such as a row without a key or a date held as text, pass through the reader, so
 * that they are validated exactly as a file's are.
 *
 * Call order, within a transaction: run; open its extract as an input and bind that; settle. */
#ifndef VV_HISTORY_QUERIED_QUERIED_H
#define VV_HISTORY_QUERIED_QUERIED_H

#include "engine/sql.h"
#include "read/read.h"
#include "source/database/database.h"

typedef struct {
    VvSql sql;          /* the scope has the list `fields`: c1, c2, ... of the work table */
    VarveRows *columns; /* the query's, without rows */
    VvExtract *extract; /* the same as an input */
    char *digest;       /* of the names and rows, in any order; NULL unless it was asked for */
    int64_t rows;
    char *relation; /* once settled: as vv_input_relation, but for the engine */
} VvQueried;

/* Anything but one query that the engine understands is VARVE_USAGE. */
VvQueried *vv_queried_run(VvEngine *engine, const char *query, VvOptions read, bool needs_digest,
                          VarveError *error);
void vv_queried_free(VvQueried *queried);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvQueried, vv_queried_free)

/* In place of settling: puts every row into the extract. */
VvOk vv_queried_fetch(VvQueried *queried);
VvOk vv_queried_settle(VvQueried *queried, VvInput *input);

#endif
