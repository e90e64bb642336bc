#include "web/lane.h"

#include <stdatomic.h>

enum {
    CHECK_MICROSECONDS = 20000,
    LINGER_MICROSECONDS = 200000,
    /* Requests that never end leave a writer a gap this often, a little longer than it waits
     * between two tries. */
    LONGEST_HOLD_MICROSECONDS = 5000000,
    GAP_MICROSECONDS = 120000,
};

struct Lane {
    GStrv options;
    GMutex turn;
    GMutex handle; /* for replacing `varve`, and for interrupting it out of turn */
    Varve *varve;
    gint64 held_since; /* 0 unless it holds the warehouse */
    gint64 last_answer;
    GThread *keeper;
    atomic_bool is_draining;
};

static void let_go(Lane *lane) {
    varve_hold(lane->varve, false);
    lane->held_since = 0;
}

/* With a new handle, which reads the model file anew as a command would: `status` goes by that. */
static VvOk take_hold(Lane *lane, VarveError *error) {
    Varve *varve = NULL;
    if (varve_open((const char *const *)lane->options, &varve, error) != VARVE_OK) {
        return false;
    }
    varve_hold(varve, true);
    g_mutex_lock(&lane->handle);
    varve_close(lane->varve);
    lane->varve = varve;
    g_mutex_unlock(&lane->handle);
    lane->held_since = g_get_monotonic_time();
    return true;
}

static void *keep(void *data) {
    Lane *lane = data;
    while (!lane->is_draining) {
        g_usleep(CHECK_MICROSECONDS);
        g_mutex_lock(&lane->turn);
        if (g_get_monotonic_time() - lane->last_answer > LINGER_MICROSECONDS) {
            let_go(lane);
        }
        g_mutex_unlock(&lane->turn);
    }
    return NULL;
}

Lane *lane_open(const char *const *options, VarveError *error) {
    Lane *lane = g_new0(Lane, 1);
    lane->options = g_strdupv((char **)options);
    g_mutex_init(&lane->turn);
    g_mutex_init(&lane->handle);
    if (!take_hold(lane, error) || varve_tables(lane->varve, NULL, error) != VARVE_OK) {
        lane_close(lane);
        return NULL;
    }
    let_go(lane);
    lane->keeper = g_thread_new("keeper", keep, lane);
    return lane;
}

static Reply answer_in_turn(Lane *lane, const Request *request) {
    if (lane->is_draining) {
        return reply_error(
            MHD_HTTP_SERVICE_UNAVAILABLE,
            &(VarveError){VARVE_USAGE, "varve is stopping", "run `varve serve` again"});
    }
    if (lane->held_since != 0 &&
        g_get_monotonic_time() - lane->held_since > LONGEST_HOLD_MICROSECONDS) {
        let_go(lane);
        g_usleep(GAP_MICROSECONDS);
    }
    VarveError error = {0};
    if (lane->held_since == 0 && !take_hold(lane, &error)) {
        return reply_failure(&error);
    }
    const Reply reply = request_answer(request, lane->varve);
    if (reply.status != MHD_HTTP_OK) {
        let_go(lane);
    }
    return reply;
}

Reply lane_answer(Lane *lane, const Request *request) {
    g_mutex_lock(&lane->turn);
    const Reply reply = answer_in_turn(lane, request);
    lane->last_answer = g_get_monotonic_time();
    g_mutex_unlock(&lane->turn);
    return reply;
}

/* Again and again, because a call that has only just begun forgets an interrupt. */
void lane_drain(Lane *lane) {
    lane->is_draining = true;
    while (!g_mutex_trylock(&lane->turn)) {
        g_mutex_lock(&lane->handle);
        varve_interrupt(lane->varve);
        g_mutex_unlock(&lane->handle);
        g_usleep(CHECK_MICROSECONDS);
    }
    g_mutex_unlock(&lane->turn);
}

void lane_close(Lane *lane) {
    lane->is_draining = true;
    g_clear_pointer(&lane->keeper, g_thread_join);
    varve_close(lane->varve);
    g_strfreev(lane->options);
    g_mutex_clear(&lane->turn);
    g_mutex_clear(&lane->handle);
    g_free(lane);
}
