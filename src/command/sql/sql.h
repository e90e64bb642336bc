/* Prints a table's storage, views and load as SQL that runs without varve.
 * docs/how-to/load-without-varve.md says what it does. Nothing here needs a connection. */
#ifndef VV_COMMAND_SQL_SQL_H
#define VV_COMMAND_SQL_SQL_H

#include "base/monitor.h"
#include "model/model.h"

typedef struct {
    const VvTable *table; /* settled, with a key */
    const VvSettings *settings;
    const char *dialect;
    bool with_setup, with_load;
} VvScriptRequest;

/* VARVE_USAGE for an unknown dialect, and for a table that the SQL could not load exactly. */
char *vv_script_print(const VvScriptRequest *request, VvMonitor *monitor, VarveError *error);

#endif
