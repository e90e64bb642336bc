/* Brings rows from the embedded DuckDB to a work table, as `bring` in driver.h: through Parquet in
 * the staging folder, or inside statements if they are few or there is no such folder. */
#ifndef VV_ENGINE_TRINO_BRING_H
#define VV_ENGINE_TRINO_BRING_H

#include "engine/trino/client.h"

VvOk vv_trino_bring(VvTrino *trino, const char *table, VvEngine *embedded, const char *query,
                    int64_t *count, VarveError *error);

#endif
