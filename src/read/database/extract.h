/* Runs a table's source query, once, and keeps the result in a temporary file that reads like any
 * other input. A record's line is its row number. */
#ifndef VV_READ_DATABASE_EXTRACT_H
#define VV_READ_DATABASE_EXTRACT_H

#include "model/model.h"
#include "read/source.h"

/* A column of the result, spelled as the database spells it, and a value of it. */
typedef struct {
    char *column, *value;
} VvWatermark;

typedef struct {
    char *name;          /* for messages */
    char *label;         /* for the log: the connection without its passwords */
    int descriptor;      /* of the result */
    VvWatermark highest; /* no column without the setting; no value if no row had one */
} VvExtract;

/* One without a result yet. */
VvExtract *vv_extract_new(const char *name);
/* Asks for the rows at or after `from`, or for all if it has no value. Whatever the database
 * reports is VARVE_FAILURE, and never shows a password. */
VvExtract *vv_extract_run(const VvTable *table, VvWatermark from, VvMonitor *monitor,
                          VarveError *error);
void vv_extract_free(VvExtract *extract);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvExtract, vv_extract_free)

/* Less its closing semicolon, so that it can be a subquery. */
char *vv_query_unended(const char *query);

/* The result as a file, for the caller to close. */
VvSource *vv_extract_source(const VvExtract *extract, VarveError *error);

#endif
