/* The DuckDB inside the process, in which input is read whatever the target engine.
 *
 * Its connection has functions of varve's own, which stored objects must not use:
 *   varve_hash(ALGORITHM, number, value, number, value, ...)   the hash of the encoding, a BLOB
 *   varve_encode(number, value, number, value, ...)            the encoding itself, text
 *   varve_digest(ALGORITHM, text)                              the hash of any text, a BLOB
 *   varve_unified(json)                                        its text, with 1.0 as 1
 *   varve_clear_marks(highest id)                              empties the one set of ids
 *   varve_mark(id)                                             adds to it; false if it was there
 *   varve_is_marked(id)                                        of a column that is never NULL
 *   varve_pace()                                               true; see VvPacer
 * The encoding is defined by the statements of hash.sql and in docs/internals/storage.md. */
#ifndef VV_ENGINE_EMBEDDED_H
#define VV_ENGINE_EMBEDDED_H

#include <duckdb.h>

#include "base/value.h"
#include "engine/engine.h"

/* The engine itself where that is DuckDB, else one that it opens on first use and owns. */
VvEngine *vv_engine_embedded(VvEngine *engine, VarveError *error);
/* For registering table functions. `embedded` comes from vv_engine_embedded. */
duckdb_connection vv_embedded_connection(VvEngine *embedded);
/* A DuckDB with no warehouse. */
VvEngine *vv_embedded_open_scratch(VvMonitor *monitor, VarveError *error);
/* Replaces the temporary table `cells` by the rest of `rows`, which may be of any origin, as
 * the text columns cell0, cell1, ... */
VvOk vv_cells_fill(VvEngine *embedded, VarveRows *rows, VarveError *error);
/* The rest of such rows in their order, as rows that have chunks and are named as those cells. An
 * unbounded decimal gets the scale of its values, or else is text. */
VarveRows *vv_cells_typed(VarveRows *rows, VarveError *error);

/* From true until false, freed memory goes back to the system at once, and so returns as zeros. */
void vv_embedded_forget_freed(bool at_once);

/* varve_pace() calls this for each chunk of rows, on any thread. Meanwhile the others wait, so that
 * the statement cannot run ahead of it. */
typedef struct {
    bool (*keep_up)(void *context); /* false fails the statement; NULL does nothing */
    void *context;
} VvPacer;

void vv_embedded_set_pacer(VvEngine *embedded, VvPacer pacer);

/* Consecutive rows. */
typedef struct {
    int64_t first; /* the number of the first */
    size_t rows, columns;
    const struct VvVector *vectors;
    const size_t *value_sizes;
} VvVisitedChunk;

/* Fills a cell for each column, with a text or else the bytes in which its value is stored. */
void vv_visited_row(const VvVisitedChunk *chunk, size_t row, VvCell *cells);
/* What such bytes hold, unchecked: a time may be any count. Not for text and JSON. */
VvValue vv_stored_value(VarveType kind, VvSlice bytes);
/* Replaces `text` by their spelling, as a cast to text has it. Binary values are in hex. */
void vv_stored_text(VvType type, bool counts_nanoseconds, VvSlice bytes, GString *text);

typedef struct {
    bool (*visit)(void *context, const VvVisitedChunk *chunk); /* false fails the statement */
    void *context;
} VvVisitor;

/* Gives a scratch engine the function varve_visit(row number, value, value, ...), which shows its
 * arguments to the visitor, on any thread and in any order. Each is of one of the model's types, a
 * smaller integer, or a timestamp with a zone or in nanoseconds. */
bool vv_embedded_define_visit(VvEngine *embedded, VvVisitor *visitor);

#endif
