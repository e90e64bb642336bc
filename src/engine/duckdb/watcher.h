/* A thread that passes the monitor's interrupt on to DuckDB, which a signal handler cannot do. */
#ifndef VV_ENGINE_DUCKDB_WATCHER_H
#define VV_ENGINE_DUCKDB_WATCHER_H

#include <duckdb.h>

#include "base/monitor.h"

typedef struct VvWatcher VvWatcher;

VvWatcher *vv_watcher_start(duckdb_connection connection, VvMonitor *monitor);
/* No statement is interrupted while the watcher is paused. */
void vv_watcher_pause(VvWatcher *watcher, bool is_paused);
/* Returns at once. */
void vv_watcher_stop(VvWatcher *watcher);

#endif
