/* The DuckDB inside the process, in which input is read whatever the target engine.
 *
 * Its connection has four functions of varve's own, which stored objects must not use:
 *   varve_hash(ALGORITHM, number, value, number, value, ...)   the hash of the encoding, a BLOB
 *   varve_encode(number, value, number, value, ...)            the encoding itself, text
 *   varve_digest(ALGORITHM, text)                              the hash of any text, a BLOB
 *   varve_unified(json)                                        its text, with 1.0 as 1
 * The encoding is defined by the statements of hash.sql and in docs/storage.md. */
#ifndef VV_ENGINE_EMBEDDED_H
#define VV_ENGINE_EMBEDDED_H

#include <duckdb.h>

#include "engine/engine.h"

/* The engine itself where that is DuckDB, else one that it opens on first use and owns. */
VvEngine *vv_engine_embedded(VvEngine *engine, VarveError *error);
/* For registering table functions. `embedded` comes from vv_engine_embedded. */
duckdb_connection vv_embedded_connection(VvEngine *embedded);
/* A DuckDB with no warehouse. */
VvEngine *vv_embedded_open_scratch(VvMonitor *monitor, VarveError *error);
/* Replaces the table `cells` of such a one by the rest of `rows`, which may be of any origin, as
 * the text columns cell0, cell1, ... */
VvOk vv_cells_fill(VvEngine *embedded, VarveRows *rows, VarveError *error);

#endif
