/* What the files and options of a load ask for: a series of deliveries. */
#ifndef VV_COMMAND_LOAD_REQUEST_H
#define VV_COMMAND_LOAD_REQUEST_H

#include "command/session/session.h"
#include "history/load/load.h"

/* VARVE_USAGE for options that the table, the files or each other rule out. */
VvOk vv_request_check(const Varve *varve, const VvTable *table, const VvSettings *settings,
                      const char *const *files, VvOptions options, VarveError *error);
/* The options that alter what a file means, by name. Part of the stored format. */
char *vv_request_flags(VvOptions options);
/* As vv_load, from --query or the source. `settings` are the delivery's, and may become a delta. */
VvOk vv_load_source(VvEngine *engine, const VvTable *applied, VvTable *table, VvDelivery delivery,
                    VvSettings *settings, VvLoadOutcome *outcome, VarveError *error);

typedef struct {
    VvTime at, named_at; /* as in VvDelivery */
    GPtrArray *files;    /* VvListedFile, not owned */
    /* A bit for each part number from 00 to 23 in their names, and the last such path. */
    guint32 hour_like_parts;
    const char *hour_like_name;
    bool was_refused;
} VvSeriesItem;

#define VV_HOUR_OR_PART_HINT "write an hour like 2024-01-31T06, and a part like 2024-01-31_006"

/* True if the option "at" takes each time from a file. */
bool vv_series_is_dated_by_files(VvOptions options);
/* The deliveries that the VvListedFile items make, as VvSeriesItem in time order. None make one
 * delivery without files. */
GArray *vv_series_plan(const GPtrArray *files, VvOptions options, const char *time_zone,
                       VarveError *error);

#endif
