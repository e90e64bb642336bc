/* Takes rows of any origin into an embedded DuckDB. */
#ifndef VV_ENGINE_CELLS_H
#define VV_ENGINE_CELLS_H

#include "engine/engine.h"

/* Replaces the table `cells` by the rest of `rows`, as the text columns cell0, cell1, ... The
 * engine is an embedded one without a warehouse. */
VvOk vv_cells_fill(VvEngine *embedded, VarveRows *rows, VarveError *error);

#endif
