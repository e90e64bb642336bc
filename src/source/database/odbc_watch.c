/* An ODBC call blocks until the server answers, so only another thread can cancel it. */
#include "source/database/odbc.h"

#ifdef VARVE_SOURCE_ODBC

#define TICK (100 * G_TIME_SPAN_MILLISECOND)

struct VvOdbcWatch {
    VvMonitor *monitor;
    GThread *thread; /* NULL if none could be started */
    GMutex lock;
    GCond has_ended;
    SQLHSTMT statement;
    bool is_over;
};

/* The caller gets one tick to stop by itself: a driver may take the cancelling of a statement that
 * is not waiting for an order to close it, under the hands of the thread that reads it. */
static void *keep_watch(void *data) {
    VvOdbcWatch *watch = data;
    bool is_due = false;
    g_mutex_lock(&watch->lock);
    while (!watch->is_over) {
        if (is_due && watch->statement != NULL) {
            SQLCancel(watch->statement);
        }
        is_due = atomic_load(&watch->monitor->interrupted);
        g_cond_wait_until(&watch->has_ended, &watch->lock, g_get_monotonic_time() + TICK);
    }
    g_mutex_unlock(&watch->lock);
    return NULL;
}

VvOdbcWatch *vv_odbc_watch_new(VvMonitor *monitor) {
    VvOdbcWatch *watch = g_new0(VvOdbcWatch, 1);
    watch->monitor = monitor;
    g_mutex_init(&watch->lock);
    g_cond_init(&watch->has_ended);
    watch->thread = g_thread_try_new("odbc", keep_watch, watch, NULL);
    return watch;
}

SQLHSTMT vv_odbc_watch(VvOdbcWatch *watch, SQLHSTMT statement) {
    g_mutex_lock(&watch->lock);
    SQLHSTMT before = watch->statement;
    watch->statement = statement;
    g_mutex_unlock(&watch->lock);
    return before;
}

void vv_odbc_watch_free(VvOdbcWatch *watch) {
    g_mutex_lock(&watch->lock);
    watch->is_over = true;
    g_cond_signal(&watch->has_ended);
    g_mutex_unlock(&watch->lock);
    if (watch->thread != NULL) {
        g_thread_join(watch->thread);
    }
    g_cond_clear(&watch->has_ended);
    g_mutex_clear(&watch->lock);
    g_free(watch);
}

#endif
