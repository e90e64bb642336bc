/* Decides what a series loads for one of its times. */
#ifndef VV_HISTORY_SERIES_SERIES_H
#define VV_HISTORY_SERIES_SERIES_H

#include "history/series/known.h"

typedef struct {
    const VvLogEntry *repeated; /* if no file is new, the latest load that had one; else NULL */
    const VvLogEntry *joined;   /* the standing delivery for that time, or NULL */
    int64_t displaced; /* its number, if its files are not all among the new delivery's; else 0 */
} VvSeriesChoice;

/* Unless it is a repeat, leaves in time->files the new ones and the standing parts of their time.
 * VARVE_REFUSED if those cannot be loaded together. */
VvOk vv_series_choose(const VvSeriesTime *time, VvSeriesChoice *choice);

#endif
