/* What the options of varve_load ask for: the table, its settings and the deliveries. */
#ifndef VV_COMMAND_LOAD_REQUEST_H
#define VV_COMMAND_LOAD_REQUEST_H

#include "command/standing.h"
#include "history/load/load.h"

/* load_options.c */
VvOk vv_load_options_check(VvOptions options, VarveError *error);
/* The table's settings, changed by the options. */
VvSettings *vv_load_options_settings(const VvTable *table, VvOptions options, VarveError *error);
/* The options that alter what a file means, in a fixed order. */
char *vv_load_options_flags(VvOptions options);

/* load_table.c. The standing table with the additions that the model file and the options bring.
 * Any other difference is VARVE_USAGE. */
VvTable *vv_load_table(const Varve *varve, const VvSession *session, const char *name,
                       VvOccasion occasion, VvOptions options, VarveError *error);
/* VARVE_USAGE for options that the table or each other rule out. */
VvOk vv_load_table_check(const Varve *varve, const VvTable *table, const VvSettings *settings,
                         VvOptions options, VarveError *error);

/* load_source.c. VARVE_USAGE unless there are files, a query or a source, which the options suit.
 */
VvOk vv_load_source_check(const VvTable *table, const char *const *files, VvOptions options,
                          VarveError *error);
/* As vv_load, for a delivery without files. `settings` are the delivery's, and may become a delta.
 */
VvOk vv_load_source(VvEngine *engine, const VvTable *applied, VvTable *table, VvDelivery delivery,
                    VvSettings *settings, VvLoadOutcome *outcome, VarveError *error);

/* load_series.c */
typedef struct {
    VvTime at, named_at; /* as in VvDelivery */
    GPtrArray *paths;    /* NULL-terminated, not owned */
    /* A bit for each part number from 00 to 23 in their names, and the last such path. */
    guint32 hour_like_parts;
    const char *hour_like_name;
    bool was_refused;
} VvSeriesItem;

#define VV_HOUR_OR_PART_HINT "write an hour like 2024-01-31T06, and a part like 2024-01-31_006"

/* True if the option "at" takes each time from a file. */
bool vv_series_is_dated_by_files(VvOptions options);
/* The deliveries that `files` make, as VvSeriesItem in time order. No files make one
 * delivery without paths. */
GArray *vv_series_plan(const char *const *files, VvOptions options, const char *time_zone,
                       VarveError *error);

#endif
