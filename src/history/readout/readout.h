/* Reads a table's database source, from as far as its log says that it has been read. */
#ifndef VV_HISTORY_READOUT_READOUT_H
#define VV_HISTORY_READOUT_READOUT_H

#include "history/load/load.h"

/* A table of a database that is open, or with both NULL the table's own query. */
typedef struct {
    VvDatabase *database;
    const VvSourceRelation *relation;
} VvOrigin;

typedef struct {
    VvExtract *extract;
    char *from; /* the log's text for where it started; NULL if the source has no watermark */
} VvReadout;

/* Reads the table's source: unless the mode is a full one, from the standing watermark on. */
VvOk vv_readout_take(VvEngine *engine, const VvTable *table, VvOrigin origin,
                     const VvDelivery *delivery, VvReadout *readout, VarveError *error);
void vv_readout_clear(VvReadout *readout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvReadout, vv_readout_clear)

#endif
