#include "base/system/system.h"

#include <glib.h>

enum { MOST_THREADS = 32, SLOTS_PER_THREAD = 2 };

typedef struct {
    const VvRelay *relay;
    GMutex lock;
    GCond has_room;
    size_t started, finished;
    bool is_ready[MOST_THREADS * SLOTS_PER_THREAD]; /* by slot: worked on, and not yet finished */
    bool is_finishing, has_stopped;
} Run;

size_t vv_relay_slots(size_t items) {
    size_t threads = MIN(g_get_num_processors(), MOST_THREADS);
    return CLAMP(items, 1, threads * SLOTS_PER_THREAD);
}

/* Under the lock. Whoever readies the next item finishes it, so that no thread waits for a turn. */
static void finish_ready(Run *run) {
    const VvRelay *relay = run->relay;
    run->is_finishing = true;
    while (!run->has_stopped && run->is_ready[run->finished % relay->slots]) {
        size_t item = run->finished;
        g_mutex_unlock(&run->lock);
        bool goes_on = relay->finish(relay->context, item, item % relay->slots);
        g_mutex_lock(&run->lock);
        run->is_ready[item % relay->slots] = false;
        run->has_stopped = !goes_on;
        run->finished++;
        g_cond_broadcast(&run->has_room);
    }
    run->is_finishing = false;
}

static void *take_items(void *data) {
    Run *run = data;
    const VvRelay *relay = run->relay;
    g_mutex_lock(&run->lock);
    while (!run->has_stopped && run->started < relay->items) {
        if (run->started - run->finished == relay->slots) {
            g_cond_wait(&run->has_room, &run->lock);
            continue;
        }
        size_t item = run->started++;
        g_mutex_unlock(&run->lock);
        relay->work(relay->context, item, item % relay->slots);
        g_mutex_lock(&run->lock);
        run->is_ready[item % relay->slots] = true;
        if (!run->is_finishing) {
            finish_ready(run);
        }
    }
    g_mutex_unlock(&run->lock);
    return NULL;
}

bool vv_relay_run(const VvRelay *relay) {
    Run run = {.relay = relay};
    g_mutex_init(&run.lock);
    g_cond_init(&run.has_room);
    GThread *helpers[MOST_THREADS] = {0};
    for (size_t i = 1; i < relay->slots / SLOTS_PER_THREAD; i++) {
        helpers[i] = g_thread_try_new("relay", take_items, &run, NULL);
    }
    take_items(&run);
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++) {
        if (helpers[i] != NULL) {
            g_thread_join(helpers[i]);
        }
    }
    g_cond_clear(&run.has_room);
    g_mutex_clear(&run.lock);
    return !run.has_stopped;
}
