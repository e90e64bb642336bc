/* Adopts a history that another tool kept, as one load of a table that has no standing one. */
#ifndef VV_HISTORY_IMPORT_IMPORT_H
#define VV_HISTORY_IMPORT_IMPORT_H

#include "base/options.h"
#include "engine/engine.h"
#include "history/load/load.h"
#include "model/model.h"

typedef struct {
    const char *path;               /* "-" is standard input */
    VvOptions read;                 /* as in VvSettings */
    const VvExtract *extract;       /* or NULL; read in place of `path`, which then only names it */
    struct ArrowArrayStream *frame; /* or NULL; likewise */
    const char *keys_path;          /* an export of Yres's SurrogateKeys, or NULL */
    VvStyle style;
    const char *source;    /* the log's label; NULL for the file's name */
    const char *time_zone; /* of the file's times without an offset; NULL for UTC */
    bool trims_overlaps;
} VvImportRequest;

/* Inside a transaction. `applied` is NULL for a new table; `table` gains the file's columns. */
VvOk vv_import(VvEngine *engine, const VvTable *applied, VvTable *table,
               const VvImportRequest *request, VvLoadOutcome *outcome, VarveError *error);

#endif
