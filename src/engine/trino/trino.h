/* Trino's driver. Each part uses only those below it:
 *
 *   driver.c       the driver's table
 *   transaction/   transactions, made of single statements
 *   bring.c        bulk input
 *   client/        the URL, the HTTP protocol and its values */
#ifndef VV_ENGINE_TRINO_TRINO_H
#define VV_ENGINE_TRINO_TRINO_H

#include "engine/trino/client/client.h"

/* As `bring` in driver.h. */
VvOk vv_trino_bring(VvTrino *trino, const char *table, VvEngine *embedded, const char *query,
                    int64_t *count, VarveError *error);
/* Removes what killed commands left in the staging folder. */
void vv_trino_stage_sweep(VvTrino *trino);

#endif
