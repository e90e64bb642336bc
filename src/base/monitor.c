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

typedef struct {
    VarveNotice kind;
    char *message, *hint;
} Notice;

static void free_notice(void *data) {
    Notice *notice = data;
    g_free(notice->message);
    g_free(notice->hint);
    g_free(notice);
}

static void keep_notice(void *held, VarveNotice kind, const char *message, const char *hint) {
    const Notice notice = {kind, g_strdup(message), g_strdup(hint)};
    g_ptr_array_add(((VvHeld *)held)->notices, g_memdup2(&notice, sizeof notice));
}

static void pass_progress(void *held, const char *task, int64_t done, int64_t total) {
    const VarveListener *listener = &((const VvHeld *)held)->listener;
    listener->progress(listener->context, task, done, total);
}

void vv_notices_hold(VvMonitor *monitor, VvHeld *held) {
    vv_notices_drop(held);
    *held = (VvHeld){monitor->listener, g_ptr_array_new_with_free_func(free_notice)};
    monitor->listener =
        (VarveListener){keep_notice, held->listener.progress != NULL ? pass_progress : NULL, held};
}

void vv_notices_resume(VvMonitor *monitor, const VvHeld *held) {
    monitor->listener = held->listener;
}

void vv_notices_give(VvMonitor *monitor, const VvHeld *held) {
    for (guint i = 0; held->notices != NULL && i < held->notices->len; i++) {
        const Notice *notice = held->notices->pdata[i];
        vv_notify(monitor, notice->kind, notice->hint, "%s", notice->message);
    }
}

void vv_notices_drop(VvHeld *held) {
    g_clear_pointer(&held->notices, g_ptr_array_unref);
}

static void tell_progress(const VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    g_autofree char *valid = g_utf8_make_valid(task, -1);
    monitor->listener.progress(monitor->listener.context, valid, done, total);
}

void vv_series_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    if (monitor->listener.progress == NULL) {
        return;
    }
    g_mutex_lock(&monitor->progress_lock);
    g_strlcpy(monitor->series.task, task, sizeof monitor->series.task);
    monitor->series.done = done;
    monitor->series.total = total;
    tell_progress(monitor, monitor->series.task, done, total);
    g_mutex_unlock(&monitor->progress_lock);
}

void vv_series_end(VvMonitor *monitor) {
    g_mutex_lock(&monitor->progress_lock);
    monitor->series.total = 0;
    g_mutex_unlock(&monitor->progress_lock);
}

static void tell_step(const VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    g_autoptr(GString) step = g_string_new(monitor->series.task);
    g_string_append_printf(step, ": %s", task);
    if (total > 0) {
        g_string_append_printf(step, " %.0f%%", 100.0 * (double)done / (double)total);
    }
    tell_progress(monitor, step->str, monitor->series.done, monitor->series.total);
}

void vv_progress(VvMonitor *monitor, const char *task, int64_t done, int64_t total) {
    if (monitor->listener.progress == NULL) {
        return;
    }
    g_mutex_lock(&monitor->progress_lock);
    (monitor->series.total > 0 ? tell_step : tell_progress)(monitor, task, done, total);
    g_mutex_unlock(&monitor->progress_lock);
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
