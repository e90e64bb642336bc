#include "engine/trino/lock.h"

#include <string.h>

#include "base/text.h"
#include "engine/trino/lock_lease.h"

enum { ID_LENGTH = 24, TIME_DIGITS = 12, POLL_EVERY = 500000, TIE_POLLS = 10 };

struct VvTrinoLock {
    VvTrinoLease *lease;
};

VvTrinoId vv_trino_id_new(void) {
    VvTrinoId id;
    GRand *random = g_rand_new(); /* the shared generator would repeat itself after a fork */
    g_snprintf(id.text, sizeof id.text, "%012" G_GINT64_MODIFIER "x%08x%04x", vv_time_now() / 1000,
               g_rand_int(random), g_rand_int(random) & 0xffffU);
    g_rand_free(random);
    return id;
}

bool vv_trino_id_in(const char *name, const char *kind, VvTrinoId *id) {
    size_t length = strlen(kind);
    if (!g_str_has_prefix(name, kind) || name[length] != '_' ||
        strspn(name + length + 1, "0123456789abcdef") != ID_LENGTH) {
        return false;
    }
    g_strlcpy(id->text, name + length + 1, sizeof id->text);
    return true;
}

VvTime vv_trino_id_time(const VvTrinoId *id) {
    g_autofree char *digits = g_strndup(id->text, TIME_DIGITS);
    return g_ascii_strtoll(digits, NULL, 16) * 1000;
}

VvTrinoSurvey *vv_trino_survey(VvTrino *trino, VarveError *error) {
    int64_t asked = vv_trino_ticks();
    g_autoptr(VarveRows) rows =
        vv_trino_fetch_template(trino, SQL(transaction, survey), NULL, error);
    if (rows == NULL) {
        return NULL;
    }
    VvTrinoSurvey *survey = g_new0(VvTrinoSurvey, 1);
    survey->names = vv_strings_new();
    survey->asked = asked;
    while (varve_rows_next(rows, error)) {
        if (varve_rows_text(rows, 0, NULL) != NULL) {
            g_ptr_array_add(survey->names, g_strdup(varve_rows_text(rows, 0, NULL)));
        } else {
            survey->now = vv_rows_int(rows, 1) * 1000;
        }
    }
    vv_strings_sort(survey->names);
    return survey;
}

void vv_trino_survey_free(VvTrinoSurvey *survey) {
    if (survey != NULL) {
        g_ptr_array_unref(survey->names);
        g_free(survey);
    }
}

/* One writer's attempt, and what it saw last. */
typedef struct {
    VvTrino *trino;
    const char *name; /* of its view */
    VvTrinoSurvey *survey;
    char *rival;      /* the living one with the first name, or NULL */
    bool rival_leads; /* its name comes before ours */
    VarveError *error;
} Attempt;

static bool is_other_lock(const Attempt *attempt, const char *name) {
    VvTrinoId id;
    return vv_trino_id_in(name, "lock", &id) && strcmp(name, attempt->name) != 0;
}

static VvOk judge(Attempt *attempt, const char *name) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "catalog", attempt->trino->catalog);
    vv_scope_text(scope, "name", name);
    g_autoptr(VarveRows) row =
        vv_trino_fetch_template(attempt->trino, SQL(transaction, read_lock), scope, attempt->error);
    if (row == NULL) {
        return false;
    }
    const char *comment =
        varve_rows_next(row, attempt->error) ? varve_rows_text(row, 0, NULL) : NULL;
    attempt->rival = vv_trino_lease_holder(comment, attempt->survey->now);
    attempt->rival_leads = strcmp(name, attempt->name) < 0;
    return true;
}

static VvOk look(Attempt *attempt) {
    g_clear_pointer(&attempt->rival, g_free);
    vv_trino_survey_free(attempt->survey);
    attempt->survey = vv_trino_survey(attempt->trino, attempt->error);
    bool done = attempt->survey != NULL;
    for (guint i = 0; done && attempt->rival == NULL && i < attempt->survey->names->len; i++) {
        const char *name = attempt->survey->names->pdata[i];
        done = !is_other_lock(attempt, name) || judge(attempt, name);
    }
    return done;
}

static VvOk wait_until_free(Attempt *attempt, double seconds, int64_t started, bool *has_told) {
    while (look(attempt)) {
        if (attempt->rival == NULL) {
            return true;
        }
        if ((double)(vv_trino_ticks() - started) >= seconds * G_USEC_PER_SEC) {
            vv_fail(attempt->error, VARVE_FAILURE, "the warehouse %s is locked by %s",
                    attempt->trino->catalog, attempt->rival);
            return vv_hint(attempt->error, "wait longer with --wait SECONDS; if that process is "
                                           "gone, its lock expires by itself");
        }
        if (!*has_told && attempt->trino->monitor != NULL) {
            vv_notify(attempt->trino->monitor, VARVE_NOTE, NULL,
                      "waiting up to %g s for another writer: %s", seconds, attempt->rival);
            *has_told = true;
        }
        g_usleep(POLL_EVERY);
    }
    return false;
}

/* Of two that came at once, the one with the first name stays a while for the other to leave. */
static VvOk look_past_tie(Attempt *attempt) {
    bool done = look(attempt);
    for (int i = 0; done && attempt->rival != NULL && !attempt->rival_leads && i < TIE_POLLS; i++) {
        g_usleep(POLL_EVERY / 5);
        done = look(attempt);
    }
    return done;
}

static VvOk remove_dead_locks(const Attempt *attempt) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    bool has_own = false;
    for (guint i = 0; i < attempt->survey->names->len; i++) {
        const char *name = attempt->survey->names->pdata[i];
        has_own = has_own || strcmp(name, attempt->name) == 0;
        vv_scope_qualified(scope, "object", VV_TRINO_WORK, name);
        if (is_other_lock(attempt, name) &&
            !vv_trino_run_template(attempt->trino, SQL(transaction, drop_view), scope, NULL,
                                   attempt->error)) {
            return false;
        }
    }
    if (!has_own) {
        vv_fail(attempt->error, VARVE_FAILURE, "Trino does not list the lock that varve just made");
        vv_hint(attempt->error, "writers must see all of the schema " VV_TRINO_WORK ", uncached");
    }
    return has_own;
}

VvTrinoLock *vv_trino_lock_take(VvTrino *trino, const VvTrinoId *id, double wait_seconds,
                                VvTrinoSurvey **survey, VarveError *error) {
    g_autofree char *name = g_strconcat("lock_", id->text, NULL);
    Attempt attempt = {.trino = trino, .name = name, .error = error};
    int64_t started = vv_trino_ticks();
    bool has_told = false;
    bool is_well = true;
    VvTrinoLock *lock = NULL;
    while (is_well && lock == NULL && wait_until_free(&attempt, wait_seconds, started, &has_told)) {
        VvTrinoLease *lease = vv_trino_lease_start(trino, name, attempt.survey, error);
        is_well = lease != NULL && look_past_tie(&attempt) &&
                  (attempt.rival != NULL || remove_dead_locks(&attempt));
        if (is_well && attempt.rival == NULL) {
            lock = g_new(VvTrinoLock, 1);
            lock->lease = lease;
            *survey = g_steal_pointer(&attempt.survey);
        } else if (lease != NULL) {
            vv_trino_lease_end(lease);
        }
    }
    vv_trino_survey_free(attempt.survey);
    g_free(attempt.rival);
    return lock;
}

VvOk vv_trino_lock_holds(VvTrinoLock *lock, VarveError *error) {
    if (vv_trino_lease_holds(lock->lease)) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE,
            "the lock on the warehouse was not renewed in time, so this write is given up");
    return vv_hint(error, "run the command again; VARVE_TRINO_LEASE=SECONDS allows longer pauses");
}

void vv_trino_lock_release(VvTrinoLock *lock) {
    vv_trino_lease_end(lock->lease);
    g_free(lock);
}
