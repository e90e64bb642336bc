/* sync --follow: waits for news in the logs, and runs a round for each source that has some. */
#include <sys/stat.h>

#include "command/sync/capture/private.h"
#include "model/document/document.h"

/* The rest after a round lets readers into an embedded warehouse, and gathers the next changes. An
 * idle round gives the server its log back, and tells `status` that the source is watched. */
#define REST (600 * G_TIME_SPAN_MILLISECOND)
#define CATALOG_CHECKS (2 * G_TIME_SPAN_SECOND)
#define IDLE_ROUNDS G_TIME_SPAN_MINUTE
#define FIRST_RETRY G_TIME_SPAN_SECOND
#define LONGEST_RETRY (30 * G_TIME_SPAN_SECOND)

enum { LISTENING_MILLISECONDS = 50 };

/* Times are of the monotonic clock. */
typedef struct {
    VvCapture *capture;
    gint64 rests_until, due_at, checked_at;
    gint64 retry; /* the wait after its last round, if that failed; else 0 */
} Follower;

typedef struct {
    Varve *varve;
    VvRound round;
    void *context;
    GHashTable *captures;
    GArray *followers;
    struct stat model; /* of its file, when that was read */
    VarveError *error;
} Following;

static void schedule(Follower *follower, bool has_failed) {
    const gint64 now = g_get_monotonic_time();
    follower->retry = has_failed ? CLAMP(2 * follower->retry, FIRST_RETRY, LONGEST_RETRY) : 0;
    follower->rests_until = now + MAX(REST, follower->retry);
    follower->due_at = now + (has_failed ? 0 : IDLE_ROUNDS);
}

/* A stream that has failed is left for the round to open again, and to tell why it cannot. */
static void listen_to(Follower *follower, int milliseconds) {
    VvCapture *capture = follower->capture;
    VarveError ignored = {0};
    bool has_changes = false;
    bool is_altered = false;
    if (capture->stream == NULL) {
        g_usleep((gulong)milliseconds * G_TIME_SPAN_MILLISECOND);
        return;
    }
    const gint64 now = g_get_monotonic_time();
    const bool checks = now - follower->checked_at > CATALOG_CHECKS;
    follower->checked_at = checks ? now : follower->checked_at;
    if (!vv_stream_listen(capture->stream, milliseconds, &has_changes, &ignored) ||
        (checks && !vv_stream_check_catalog(capture->stream, &is_altered, &ignored))) {
        vv_stream_close(g_steal_pointer(&capture->stream), false);
    }
    if (has_changes || is_altered || capture->stream == NULL) {
        follower->due_at = now;
    }
}

/* A failure may pass, as when the source restarts. A refusal needs somebody. */
static VvOk attend(const Following *following, Follower *follower) {
    listen_to(follower, MAX(LISTENING_MILLISECONDS / (int)following->followers->len, 1));
    if (g_get_monotonic_time() < MAX(follower->rests_until, follower->due_at)) {
        return true;
    }
    VarveError *error = following->error;
    following->round(following->context, VV_WORDS(follower->capture->source->name),
                     following->captures, error);
    schedule(follower, error->status != VARVE_OK || follower->capture->stream == NULL);
    if (error->status == VARVE_FAILURE && !atomic_load(&following->varve->monitor.interrupted)) {
        vv_notify(&following->varve->monitor, VARVE_NOTE, NULL, "%s; trying again in %d s",
                  error->message, (int)(follower->retry / G_TIME_SPAN_SECOND));
        vv_error_clear(error);
    }
    return error->status == VARVE_OK;
}

static bool has_model_changed(const Following *following) {
    const char *path = following->varve->model_path;
    struct stat now;
    return path != NULL && stat(path, &now) == 0 &&
           (now.st_mtim.tv_sec != following->model.st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != following->model.st_mtim.tv_nsec);
}

/* The troubles of other sources were told, and stop nothing. */
static VvOk start(const Following *following) {
    VarveError *error = following->error;
    following->round(following->context, NULL, following->captures, error);
    bool has_stream = false;
    GHashTableIter next;
    g_hash_table_iter_init(&next, following->captures);
    for (void *capture = NULL; g_hash_table_iter_next(&next, NULL, &capture);) {
        Follower follower = {.capture = capture};
        schedule(&follower, follower.capture->stream == NULL);
        has_stream |= follower.capture->stream != NULL;
        g_array_append_val(following->followers, follower);
    }
    if (has_stream) {
        vv_error_clear(error);
        vv_notify(&following->varve->monitor, VARVE_NOTE, NULL,
                  "following the log until interrupted");
    } else if (error->status == VARVE_OK) {
        vv_fail(error, VARVE_REFUSED, "there is no table whose log can be followed");
        vv_hint(error, "the warnings tell what each one lacks");
    }
    return has_stream;
}

/* Returns true when the model file has changed. */
static VvOk follow_model(Following *following) {
    g_autoptr(GHashTable) captures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)vv_capture_free);
    g_autoptr(GArray) followers = g_array_new(FALSE, FALSE, sizeof(Follower));
    following->captures = captures;
    following->followers = followers;
    bool goes_on = start(following);
    for (guint turn = 0; goes_on && !has_model_changed(following); turn++) {
        goes_on = vv_may_continue(&following->varve->monitor, following->error) &&
                  attend(following, &g_array_index(followers, Follower, turn % followers->len));
    }
    return goes_on;
}

/* An editor may still be writing it. */
static VvOk read_model(Following *following) {
    Varve *varve = following->varve;
    g_usleep(REST);
    (void)stat(varve->model_path, &following->model);
    VvModel *model = vv_model_read_file(varve->model_path, following->error);
    if (model != NULL) {
        vv_model_free(varve->wanted);
        varve->wanted = model;
        vv_notify(&varve->monitor, VARVE_NOTE, NULL, "%s has changed, and was read again",
                  varve->model_path);
    }
    return model != NULL;
}

void vv_follow(Varve *varve, VvRound round, void *context, VarveError *error) {
    Following following = {.varve = varve, .round = round, .context = context, .error = error};
    if (varve->model_path != NULL) {
        (void)stat(varve->model_path, &following.model);
    }
    while (follow_model(&following) && read_model(&following)) {
    }
}
