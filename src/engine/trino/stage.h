/* A folder of Parquet files below the URL's `stage`, and the Hive table that exposes it.
 *
 * Beside each folder is a file that its maker keeps locked, and removes last. One that nobody holds
 * marks what a killed command left. */
#ifndef VV_ENGINE_TRINO_STAGE_H
#define VV_ENGINE_TRINO_STAGE_H

#include "engine/trino/client.h"

typedef struct {
    VvTrino *trino;
    char *name;      /* of the folder and the table */
    char *folder;    /* which the caller makes */
    bool is_exposed; /* the table may exist */
    int lock;
} VvTrinoStage;

VvTrinoStage *vv_trino_stage_claim(VvTrino *trino, VarveError *error);
/* Sets {{stage_catalog}}, {{staged}}, {{folder}} and {{location}}. */
void vv_trino_stage_describe(const VvTrinoStage *stage, VvScope *scope);
/* Removes the files and the table, also after an interrupt. */
void vv_trino_stage_release(VvTrinoStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTrinoStage, vv_trino_stage_release)

/* Removes what killed commands left. */
void vv_trino_stage_sweep(VvTrino *trino);

#endif
