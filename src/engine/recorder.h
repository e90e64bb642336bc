/* An engine that runs nothing and writes its statements down, for any dialect, whether or not that
 * has a driver in this build. Its facts are those of vv_dialect_in_script. */
#ifndef VV_ENGINE_RECORDER_H
#define VV_ENGINE_RECORDER_H

#include "engine/engine.h"

typedef struct {
    GPtrArray *statements; /* gets a copy of each that is run */
    const char *answer;    /* the one cell that a query gives; NULL for no rows */
    /* The work table NAME is called work_start NAME work_end. */
    const char *work_start, *work_end;
} VvRecording;

/* `dialect` is duckdb, postgres, trino or tsql. The recording must outlive the engine. A user's
 * query is taken for a sound condition: the engine that runs the statements will check it. */
VvEngine *vv_recorder_open(const char *dialect, VvRecording *recording, VvMonitor *monitor);

#endif
