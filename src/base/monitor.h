/* How running work talks to its caller: notices and progress out, the wish to stop in. */
#ifndef VV_BASE_MONITOR_H
#define VV_BASE_MONITOR_H

#include <stdatomic.h>

#include "base/error.h"

/* Ready when zeroed. */
typedef struct {
    VarveListener listener;
    atomic_bool interrupted;
    struct {
        char task[256];
        int64_t done, total; /* no total outside a series */
    } series;
    GMutex progress_lock;
} VvMonitor;

/* `hint` may be NULL. */
void vv_notify(VvMonitor *monitor, VarveNotice kind, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Notices that are kept back, about work that may yet be rolled back. Ready when zeroed. */
typedef struct {
    VarveListener listener;
    GPtrArray *notices;
} VvHeld;

/* From the one call to the other, notices go to `held`, in place of those that it had. */
void vv_notices_hold(VvMonitor *monitor, VvHeld *held);
void vv_notices_resume(VvMonitor *monitor, const VvHeld *held);
void vv_notices_give(VvMonitor *monitor, const VvHeld *held);
void vv_notices_drop(VvHeld *held);

/* Callable from any thread. During a series it shows as a step of that series' task. */
void vv_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total);
/* Tells how far a whole run of deliveries has come, until vv_series_end. */
void vv_series_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total);
void vv_series_end(VvMonitor *monitor);
/* With VARVE_TRACE=1, notes the time since `started` (monotonic); with 2 also `detail`, or NULL. */
void vv_trace(VvMonitor *monitor, gint64 started, const char *step, const char *detail);
/* False, with the error set, once the caller has asked to stop. */
VvOk vv_may_continue(VvMonitor *monitor, VarveError *error);

/* A fault on purpose, for tests. VARVE_FAULT=N fails the process's Nth step, N:kill kills it there,
 * and N:stop stops it until SIGCONT. A step is a statement, or a part of a commit that can fail by
 * itself. This counts one, and fails if it is that one. */
VvOk vv_step(VarveError *error);

#endif
