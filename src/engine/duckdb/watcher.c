#include "engine/duckdb/connection.h"

#define LOOK_EVERY (25 * G_TIME_SPAN_MILLISECOND)

struct VvWatcher {
    duckdb_connection connection;
    VvMonitor *monitor;
    GThread *thread;
    GMutex lock;
    GCond stopped;
    bool is_paused, is_stopped;
};

/* Keeps interrupting, because DuckDB forgets an interrupt when a statement starts. */
static void *watch(void *data) {
    VvWatcher *watcher = data;
    g_mutex_lock(&watcher->lock);
    while (!watcher->is_stopped) {
        if (!watcher->is_paused && atomic_load(&watcher->monitor->interrupted)) {
            duckdb_interrupt(watcher->connection);
        }
        g_cond_wait_until(&watcher->stopped, &watcher->lock, g_get_monotonic_time() + LOOK_EVERY);
    }
    g_mutex_unlock(&watcher->lock);
    return NULL;
}

VvWatcher *vv_watcher_start(duckdb_connection connection, VvMonitor *monitor) {
    VvWatcher *watcher = g_new0(VvWatcher, 1);
    watcher->connection = connection;
    watcher->monitor = monitor;
    g_mutex_init(&watcher->lock);
    g_cond_init(&watcher->stopped);
    watcher->thread = g_thread_new("varve-watcher", watch, watcher);
    return watcher;
}

void vv_watcher_pause(VvWatcher *watcher, bool is_paused) {
    g_mutex_lock(&watcher->lock);
    watcher->is_paused = is_paused;
    g_mutex_unlock(&watcher->lock);
}

void vv_watcher_stop(VvWatcher *watcher) {
    g_mutex_lock(&watcher->lock);
    watcher->is_stopped = true;
    g_cond_signal(&watcher->stopped);
    g_mutex_unlock(&watcher->lock);
    g_thread_join(watcher->thread);
    g_cond_clear(&watcher->stopped);
    g_mutex_clear(&watcher->lock);
    g_free(watcher);
}
