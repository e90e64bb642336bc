/* Finds the load that had a file of a series. A series knows a file by its bytes, its entity and
 * the time that its name or mtime spells, and by nothing that a flag or setting could change. */
#ifndef VV_HISTORY_SERIES_KNOWN_H
#define VV_HISTORY_SERIES_KNOWN_H

#include "history/load/load.h"
#include "history/log/log.h"

typedef struct {
    VvEngine *engine;
    const VvTable *table;
    const VvLog *log;
    const VvDelivery *delivery;
    GPtrArray *files; /* VvFile: those of the delivery's time */
    VarveError *error;
} VvSeriesTime;

/* Whether `past` is a delivery of this entity for this time, in whatever zone it was read. */
bool vv_series_is_same_time(const VvSeriesTime *time, const VvLogEntry *past);
/* Sets *has to whether `past` had the file, for this time. */
VvOk vv_series_had_file(const VvSeriesTime *time, const VvLogEntry *past, const VvFile *file,
                        bool *has);
/* Appends to `files` the one of that name in the folder of `sibling`, if there is one. */
VvOk vv_series_open_beside(const VvSeriesTime *time, const VvFile *sibling, const char *name,
                           GPtrArray *files);

#endif
