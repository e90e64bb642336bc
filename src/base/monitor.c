#include "base/monitor.h"

#include <signal.h>

void vv_notify(VvMonitor *monitor, VarveNotice kind, const char *hint, const char *format, ...) {
    if (monitor->listener.notice == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    monitor->listener.notice(monitor->listener.context, kind, message, hint);
}

void vv_series_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    if (monitor->listener.progress == NULL) {
        return;
    }
    g_mutex_lock(&monitor->progress_lock);
    monitor->listener.progress(monitor->listener.context, task, done, total);
    g_mutex_unlock(&monitor->progress_lock);
}

void vv_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    if (!monitor->in_series) {
        vv_series_progress(monitor, task, done, total);
    }
}

void vv_trace(VvMonitor *monitor, gint64 started, const char *step, const char *detail) {
    const char *level = g_getenv("VARVE_TRACE");
    bool shows_detail = g_strcmp0(level, "2") == 0 && detail != NULL;
    if (g_strcmp0(level, "1") == 0 || g_strcmp0(level, "2") == 0) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%8.1f ms  %s%s%s",
                  (double)(g_get_monotonic_time() - started) / 1000, step, shows_detail ? "\n" : "",
                  shows_detail ? detail : "");
    }
}

VvOk vv_may_continue(VvMonitor *monitor, VarveError *error) {
    return !atomic_load(&monitor->interrupted) || vv_fail(error, VARVE_FAILURE, "interrupted");
}

VvOk vv_step(VarveError *error) {
    static atomic_ullong steps;
    const char *fault = g_getenv("VARVE_FAULT");
    char *manner = NULL;
    if (fault == NULL || ++steps != g_ascii_strtoull(fault, &manner, 10)) {
        return true;
    }
    if (*manner == ':') {
        (void)raise(g_str_equal(manner, ":stop") ? SIGSTOP : SIGKILL);
        return true;
    }
    return vv_fail(error, VARVE_FAILURE, "VARVE_FAULT=%s fails this step", fault);
}
