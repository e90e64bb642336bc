/* Takes the files of one time: reads them, and loads, replaces or leaves them. */
#ifndef VV_COMMAND_SYNC_ARRIVAL_H
#define VV_COMMAND_SYNC_ARRIVAL_H

#include "command/sync/job/job.h"
#include "command/sync/memory.h"

/* A table whose source is files. */
typedef struct {
    const VvJob *job;
    VvMemory *memory;
    GStrv options;        /* for its loads */
    VvSettings *settings; /* the table's, under those */
    bool is_current;      /* the memory, in the open transaction */
} VvFeed;

/* Leaves a transaction open, and the memory current. */
VvOk vv_feed_catch_up(VvFeed *feed, VarveError *error);

/* `terms` are as for vv_memory_needs_reading. Whatever it returns, the ledger has been told. */
VarveStatus vv_feed_take(VvFeed *feed, const VvSeriesItem *item, const char *terms);
/* Refuses files that cannot even be tried. */
void vv_feed_refuse(VvFeed *feed, const VvSeriesItem *item, const char *terms, VarveError *why);

#endif
