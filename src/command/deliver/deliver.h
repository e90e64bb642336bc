/* What `load` and `sync` share: from files and options to a series, and from one of its deliveries
 * to a load with all that follows from it. */
#ifndef VV_COMMAND_DELIVER_DELIVER_H
#define VV_COMMAND_DELIVER_DELIVER_H

#include "command/session/session.h"
#include "history/load/load.h"
#include "history/readout/readout.h"

/* series.c */

typedef struct {
    VvTime at, named_at; /* as in VvDelivery */
    GPtrArray *files;    /* VvListedFile, not owned */
    /* A bit for each part number from 00 to 23 in their names, and the last such path. */
    guint32 hour_like_parts;
    const char *hour_like_name;
    bool was_refused;
} VvSeriesItem;

/* True if the option "at" takes each time from a file. */
bool vv_series_is_dated_by_files(VvOptions options);
/* The time that `at` spells, or for NULL now. */
VvOk vv_given_time(const char *at, const char *time_zone, VvTime *time, VarveError *error);
/* The deliveries that the VvListedFile items make, as VvSeriesItem in time order. None make one
 * delivery without files. */
GArray *vv_series_plan(const GPtrArray *files, VvOptions options, const char *time_zone,
                       VarveError *error);

/* The steps of that. `at` is "name" or "mtime". */
GArray *vv_series_new(void);
VvOk vv_series_add(GArray *series, VvListedFile *file, const char *at, GTimeZone *zone,
                   VarveError *error);
/* Appends a delivery without files. */
VvSeriesItem *vv_series_append(GArray *series, VvTime at);
/* VARVE_USAGE if the numbers of its parts may be hours. Once it is loaded, the other warns of what
 * doubt was left. */
VvOk vv_series_check_parts(const VvSeriesItem *item, VarveError *error);
void vv_series_warn_of_parts(const VvSeriesItem *item, VvMonitor *monitor);

/* request.c */

/* vv_session_next_table for a delivery. VARVE_USAGE for options that the table or each other rule
 * out. */
VvTable *vv_request_table(const VvSession *session, const char *name, VvOptions options,
                          VarveError *error);
/* The options that alter what a file means, by name. Part of the stored format. */
char *vv_request_flags(VvOptions options);

/* deliver.c; inside a transaction. */

typedef struct {
    VvOptions options;        /* those of `load` */
    const VvSeriesItem *item; /* without files, it is --query or the table's source */
    GPtrArray *opened;        /* VvFile, in place of the item's files; or NULL */
    const VvReadout *readout; /* the source's rows, if they have been read; else NULL */
    const char *position;     /* in the database's log that the readout follows; else NULL */
    const GArray *times;      /* for a derived table, as in VvDelivery; else NULL */
    VvSifted sifted;          /* likewise */
    const char *derivation;   /* then the flags of its entry */
    VvWritten *written;       /* as for vv_finish_delivery */
    bool is_last;             /* no other delivery of the command will meet this one */
} VvOrder;

/* Reads the rows that vv_deliver would, from `relation` of `database`. */
VvOk vv_deliver_read(const VvSession *session, const VvTable *table, VvOptions options,
                     VvOrigin origin, VvReadout *readout, VarveError *error);
/* Takes `table`, which is from vv_request_table, and NULL if that failed. */
VvOk vv_deliver(VvSession *session, VvTable *table, const VvOrder *order, VvLoadOutcome *outcome,
                VarveError *error);

#endif
