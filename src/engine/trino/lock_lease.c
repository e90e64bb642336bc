#include "engine/trino/lock_lease.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, LONGEST_SECONDS = 86400, RENEWALS_PER_LEASE = 6 };
/* A comment's fields, with a space between them. */
enum { EXPIRY, MACHINE, PROCESS, DESCRIPTION, FIELDS };

struct VvTrinoLease {
    VvTrino *twin;
    VvScope *scope;
    char *holder;   /* the comment after its expiry */
    int64_t length; /* in ticks */
    int64_t offset; /* from ticks to the coordinator's clock; if anything, too large */
    GThread *thread;
    GMutex mutex; /* for the members below */
    GCond wake;
    int64_t ends; /* in ticks */
    bool is_stopping;
};

int64_t vv_trino_ticks(void) {
#ifdef CLOCK_BOOTTIME
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return ((int64_t)now.tv_sec * G_USEC_PER_SEC) + (now.tv_nsec / 1000);
#else
    return g_get_real_time();
#endif
}

/* The same for two processes only if they see the same process ids. NULL if that is unknown. */
static char *machine_name(void) {
    g_autofree char *boot = NULL;
    g_autofree char *processes = g_file_read_link("/proc/self/ns/pid", NULL);
    if (processes == NULL ||
        !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL)) {
        return NULL;
    }
    g_autofree char *all = g_strconcat(g_get_host_name(), boot, processes, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static VvOk read_length(int64_t *length, VarveError *error) {
    const char *text = g_getenv("VARVE_TRINO_LEASE");
    gint64 seconds = DEFAULT_SECONDS;
    if (text != NULL && !g_ascii_string_to_signed(text, 10, 1, LONGEST_SECONDS, &seconds, NULL)) {
        vv_fail(error, VARVE_USAGE, "VARVE_TRINO_LEASE is not a number of seconds");
        return vv_hint(error, "give a whole number from 1 to %d", LONGEST_SECONDS);
    }
    *length = seconds * G_USEC_PER_SEC;
    return true;
}

/* Runs `name` with a new comment. Gives the tick at which that expires, or 0. */
static int64_t announce(VvTrinoLease *lease, VvTrino *trino, VvStatement name, VarveError *error) {
    int64_t ends = vv_trino_ticks() + lease->length;
    g_autofree char *comment =
        g_strdup_printf("%" G_GINT64_FORMAT " %s", ends + lease->offset, lease->holder);
    vv_scope_text(lease->scope, "comment", comment);
    return vv_trino_run_template(trino, name, lease->scope, NULL, error) ? ends : 0;
}

static void *keep_renewing(void *data) {
    VvTrinoLease *lease = data;
    g_mutex_lock(&lease->mutex);
    while (!lease->is_stopping && vv_trino_ticks() < lease->ends) {
        int64_t next = g_get_monotonic_time() + (lease->length / RENEWALS_PER_LEASE);
        if (g_cond_wait_until(&lease->wake, &lease->mutex, next) ||
            vv_trino_ticks() >= lease->ends) {
            continue;
        }
        g_mutex_unlock(&lease->mutex);
        VarveError ignored;
        int64_t ends = announce(lease, lease->twin, SQL(transaction, renew_lock), &ignored);
        g_mutex_lock(&lease->mutex);
        /* A late renewal counts for nothing: another writer may have seen the expiry. */
        if (ends != 0 && vv_trino_ticks() < lease->ends) {
            lease->ends = ends;
        } else if (g_str_has_suffix(lease->twin->failure, "_NOT_FOUND")) {
            lease->ends = 0;
        }
    }
    g_mutex_unlock(&lease->mutex);
    return NULL;
}

static VvOk create_view(VvTrinoLease *lease, VvTrino *trino, VarveError *error) {
    lease->ends = announce(lease, trino, SQL(transaction, create_lock), error);
    /* The schema is missing at first, and a first load that is refused takes it away again. */
    for (int tries = 0; lease->ends == 0 && trino->failure[0] != '\0' && tries < 3; tries++) {
        if (vv_trino_run_template(trino, SQL(transaction, create_work), NULL, NULL, error)) {
            lease->ends = announce(lease, trino, SQL(transaction, create_lock), error);
        }
    }
    if (lease->ends != 0) {
        vv_error_clear(error);
    }
    return lease->ends != 0;
}

VvTrinoLease *vv_trino_lease_start(VvTrino *trino, const char *name, const VvTrinoSurvey *survey,
                                   VarveError *error) {
    int64_t length = 0;
    VvTrino *twin = read_length(&length, error) ? vv_trino_twin(trino, error) : NULL;
    if (twin == NULL) {
        return NULL;
    }
    g_autofree char *machine = machine_name();
    VvTrinoLease *lease = g_new0(VvTrinoLease, 1);
    g_mutex_init(&lease->mutex);
    g_cond_init(&lease->wake);
    lease->twin = twin;
    lease->length = length;
    lease->offset = survey->now + 1000 - survey->asked; /* that clock counts milliseconds */
    lease->holder =
        g_strdup_printf("%s %ld process %ld on %s, since %s UTC", machine != NULL ? machine : "-",
                        (long)getpid(), (long)getpid(), g_get_host_name(),
                        vv_time_text(survey->now - (survey->now % G_USEC_PER_SEC)).text);
    lease->scope = vv_scope_new(NULL);
    vv_scope_qualified(lease->scope, "object", VV_TRINO_WORK, name);
    if (!create_view(lease, trino, error)) {
        vv_trino_lease_end(lease);
        return NULL;
    }
    lease->thread = g_thread_new("varve-lease", keep_renewing, lease);
    return lease;
}

bool vv_trino_lease_holds(VvTrinoLease *lease) {
    g_mutex_lock(&lease->mutex);
    /* The margin is for a statement to reach Trino, where a new holder can find and end it. */
    if (vv_trino_ticks() >= lease->ends - (lease->length / 4)) {
        lease->ends = 0;
    }
    bool holds = lease->ends != 0;
    g_mutex_unlock(&lease->mutex);
    return holds;
}

void vv_trino_lease_end(VvTrinoLease *lease) {
    if (lease->thread != NULL) {
        g_mutex_lock(&lease->mutex);
        lease->is_stopping = true;
        g_cond_signal(&lease->wake);
        g_mutex_unlock(&lease->mutex);
        g_thread_join(lease->thread);
    }
    VarveError ignored; /* a lock that stays expires */
    vv_ignore(vv_trino_run_template(lease->twin, SQL(transaction, drop_view), lease->scope, NULL,
                                    &ignored));
    vv_trino_close(lease->twin);
    vv_scope_free(lease->scope);
    g_mutex_clear(&lease->mutex);
    g_cond_clear(&lease->wake);
    g_free(lease->holder);
    g_free(lease);
}

char *vv_trino_lease_holder(const char *comment, VvTime now) {
    g_auto(GStrv) fields = g_strsplit(comment != NULL ? comment : "", " ", FIELDS);
    gint64 expiry = 0;
    gint64 process = 0;
    if (g_strv_length(fields) != FIELDS ||
        !g_ascii_string_to_signed(fields[EXPIRY], 10, 0, G_MAXINT64, &expiry, NULL) ||
        !g_ascii_string_to_signed(fields[PROCESS], 10, 1, G_MAXINT, &process, NULL)) {
        return g_strdup("an unknown process");
    }
    g_autofree char *machine = machine_name();
    bool is_gone =
        g_strcmp0(machine, fields[MACHINE]) == 0 && kill((pid_t)process, 0) != 0 && errno == ESRCH;
    return is_gone || now > expiry ? NULL : g_strdup(fields[DESCRIPTION]);
}
