/* One of `sources`: reads its tables in one snapshot, and lands them in one transaction. */
#include "base/text.h"
#include "command/sync/capture/capture.h"
#include "command/sync/kinds.h"
#include "publish/views/views.h"

/* Of a job's progress. */
static const double READING_SHARE = 0.4;

typedef struct {
    VvMembers members;
    VvLedger *ledger;
    bool is_whole; /* no names narrow it */
    VvTime at;
    VarveError *error;  /* of the source as a whole */
    VvCapture *capture; /* or NULL */
    bool has_landed;
} Landing;

static VvMonitor *monitor_of(const Landing *landing) {
    return &landing->ledger->session->varve->monitor;
}

static guint count_members(const Landing *landing) {
    return landing->members.all->len;
}

static VvMember *member_at(const Landing *landing, guint index) {
    return landing->members.all->pdata[index];
}

static bool is_sound(const VvMember *member) {
    return !member->is_left_out && member->trouble == NULL;
}

static bool is_loaded(const VvMember *member) {
    return is_sound(member) && (member->readout.extract != NULL || member->changes.extract != NULL);
}

/* The first member that has a trouble that holds the others back, or NULL. */
static const VvMember *find_culprit(const Landing *landing) {
    const bool keeps_going = vv_option_flag(landing->members.job->options, VV_OPT_KEEP_GOING);
    for (guint i = 0; i < count_members(landing); i++) {
        const VvMember *member = member_at(landing, i);
        if (!member->is_left_out && member->trouble != NULL &&
            (!keeps_going || member->holds_log)) {
            return member;
        }
    }
    return NULL;
}

static void show_progress(const Landing *landing, double start, double share, guint index) {
    g_autofree char *task = g_strdup_printf(
        "%s: %s %s (%u of %u)", landing->members.source->name, start == 0 ? "reading" : "loading",
        member_at(landing, index)->name, index + 1, count_members(landing));
    vv_job_progress(landing->members.job, start + share * index / count_members(landing), task);
}

/* A typed time without an offset is in a table's own zone, and all must get the same. */
static VvOk settle_time(Landing *landing, const VvTable *table) {
    const char *given = vv_option_text(landing->members.job->options, VV_OPT_AT);
    VvTime time = landing->at;
    if (given != NULL && !vv_given_time(given, table->settings.time_zone, &time, landing->error)) {
        return false;
    }
    if (landing->at != VV_NO_TIME && landing->at != time) {
        vv_fail(landing->error, VARVE_USAGE,
                "--at %s means different times in the time_zones of its tables", given);
        return vv_hint(landing->error, "give it an offset, as in 2024-01-31T00:00Z");
    }
    landing->at = time;
    return true;
}

/* Makes the error the member's own, unless no other table would fare better. */
static VvOk blame(const Landing *landing, VvMember *member) {
    if (landing->error->status == VARVE_FAILURE) {
        return false;
    }
    vv_member_blame(member, landing->error);
    return true;
}

static VvRun describe(const Landing *landing, const VvMember *member) {
    return (VvRun){.source = landing->members.source->name,
                   .table = member->name,
                   .terms = member->relation != NULL ? member->relation->qualified : NULL,
                   .delivered_at = landing->at};
}

/* What is followed is read whole or not at all. */
static GStrv options_for(const Landing *landing, const VvMember *member) {
    return vv_job_options_for(landing->members.job, member->name,
                              VV_OPTION_LIST(member->is_followed ? VV_OPT_MODE : VV_NO_OPTION));
}

/* A watermark holds only for the table that it was read from, and an undo may bring back another's.
 * What is read from the start is still loaded as a delta, so rows that are appended never are. */
static VvOk read_rows(const Landing *landing, VvDatabase *database, VvMember *member,
                      const VvTable *table) {
    const VvRun run = describe(landing, member);
    bool goes_on = vv_member_is_incumbent(&landing->members, member);
    if (goes_on && table->source.watermark != NULL &&
        !vv_runs_last_came_from(landing->ledger->session->engine, &run, &goes_on, landing->error)) {
        return false;
    }
    g_auto(GStrv) options = options_for(landing, member);
    if (!goes_on && !vv_table_appends(table)) {
        vv_options_set(&options, VV_OPT_MODE, "full");
    }
    return vv_deliver_read(landing->ledger->session, table, (VvOptions)options,
                           (VvOrigin){database, member->relation}, &member->readout,
                           landing->error);
}

/* Whether the database is sound, and only withholds this table. */
static bool is_withheld(VvDatabase *database, const VvMember *member) {
    VarveError why = {0};
    g_autoptr(VvExtract) fields = vv_database_describe(database, member->relation, &why);
    return why.status == VARVE_REFUSED;
}

static VvOk read_member(Landing *landing, VvDatabase *database, VvMember *member) {
    g_autoptr(VvTable) table = vv_member_table(&landing->members, member, landing->error);
    if (table == NULL) {
        return blame(landing, member);
    }
    if (!settle_time(landing, table)) {
        return false;
    }
    if (read_rows(landing, database, member, table)) {
        vv_member_warn_of_drift(&landing->members, member, table);
        return true;
    }
    if (landing->error->status == VARVE_FAILURE && is_withheld(database, member)) {
        vv_member_blame(member, landing->error);
        return true;
    }
    return blame(landing, member);
}

static VvOk read_members(Landing *landing, VvDatabase *database) {
    const bool is_dated = vv_option_is_given(landing->members.job->options, VV_OPT_AT);
    landing->at = is_dated || landing->capture != NULL ? VV_NO_TIME : vv_database_time(database);
    for (guint i = 0; i < count_members(landing); i++) {
        show_progress(landing, 0, READING_SHARE, i);
        if (is_sound(member_at(landing, i)) && !member_at(landing, i)->is_current &&
            !read_member(landing, database, member_at(landing, i))) {
            return false;
        }
    }
    return true;
}

static VvOk load_readout(const Landing *landing, VvMember *member, const VvReadout *readout,
                         VvWritten *written) {
    VvRun run = describe(landing, member);
    g_auto(GStrv) options = options_for(landing, member);
    if (readout->extract->has_events) {
        run.delivered_at = landing->members.changed_at;
    }
    if (readout->extract->has_events && member->readout.extract != NULL) {
        vv_options_set(&options, VV_OPT_BAD_ROWS, "reject"); /* the snapshot makes up for them */
    }
    g_autoptr(GArray) series = vv_series_new();
    const VvOrder order = {.options = (VvOptions)options,
                           .item = vv_series_append(series, run.delivered_at),
                           .readout = readout,
                           .position = member->is_followed ? landing->members.position : NULL,
                           .written = written};
    VvLoadOutcome outcome = {0};
    const bool loaded =
        vv_member_deliver(&landing->members, member, &order, &outcome, landing->error);
    if (loaded) {
        vv_ledger_note_load(landing->ledger, run, &outcome);
    }
    return loaded;
}

static VvOk load_member(const Landing *landing, VvMember *member, VvWritten *written) {
    vv_notices_hold(monitor_of(landing), &member->notices);
    const bool loaded = (member->changes.extract == NULL ||
                         load_readout(landing, member, &member->changes, written)) &&
                        (member->readout.extract == NULL ||
                         load_readout(landing, member, &member->readout, written));
    vv_notices_resume(monitor_of(landing), &member->notices);
    return loaded;
}

/* Not every engine has savepoints. So a refusal takes back the loads before it, and the pass goes
 * on only to find the other refusals. *is_clean says that there was none. */
static VvOk load_each(const Landing *landing, VvWritten *written, bool *is_clean) {
    *is_clean = true;
    for (guint i = 0; i < count_members(landing); i++) {
        VvMember *member = member_at(landing, i);
        if (!is_loaded(member)) {
            continue;
        }
        show_progress(landing, READING_SHARE, 1 - READING_SHARE, i);
        if (!vv_ledger_begin(landing->ledger, NULL, landing->error)) {
            return false;
        }
        if (!load_member(landing, member, written)) {
            *is_clean = false;
            vv_ledger_abandon(landing->ledger);
            if (!blame(landing, member)) {
                return false;
            }
        }
    }
    return true;
}

/* What is built on the tables follows once, after the last. If that is refused, they are loaded
 * again and it follows each, to find the one to blame. */
static VvOk load_members(const Landing *landing, bool *is_clean) {
    g_auto(VvWritten) written = {0};
    if (!load_each(landing, &written, is_clean)) {
        return false;
    }
    if (!*is_clean || vv_written_follow(landing->ledger->session, &written, landing->error)) {
        return true;
    }
    if (landing->error->status == VARVE_FAILURE) {
        return false;
    }
    vv_error_clear(landing->error);
    vv_ledger_abandon(landing->ledger);
    return load_each(landing, NULL, is_clean);
}

/* With `culprit`, the sound tables are held back for its sake. Returns how many there are. */
static guint note_troubles(const Landing *landing, const VvMember *culprit) {
    VarveError held = {0};
    guint sound = 0;
    if (culprit != NULL) {
        vv_fail(&held, culprit->trouble->status, "held back with the other tables of %s, for %s",
                landing->members.source->name, culprit->name);
    }
    for (guint i = 0; i < count_members(landing); i++) {
        const VvMember *member = member_at(landing, i);
        sound += is_sound(member);
        if (is_sound(member) && culprit != NULL) {
            vv_ledger_note_trouble(landing->ledger, describe(landing, member), &held);
        }
    }
    for (guint i = 0; i < count_members(landing); i++) {
        const VvMember *member = member_at(landing, i);
        if (!member->is_left_out && member->trouble != NULL) {
            vv_ledger_note_trouble(landing->ledger, describe(landing, member), member->trouble);
            vv_ledger_tell(landing->ledger, member->name, member->trouble);
        }
    }
    return sound;
}

static void hold_back(const Landing *landing, const VvMember *culprit) {
    const char *source = landing->members.source->name;
    const guint sound = note_troubles(landing, culprit);
    vv_ledger_record(landing->ledger, source);
    if (sound > 0) {
        vv_notify(
            monitor_of(landing), VARVE_WARNING,
            culprit->holds_log
                ? "the source's log keeps their changes until it is mended, retired or left out"
                : "--keep-going lands the tables that are not refused",
            "%s: its tables land together, so %u more %s held back", source, sound,
            sound == 1 ? "is" : "are");
    }
}

static void give_notices(const Landing *landing) {
    const VvSession *session = landing->ledger->session;
    for (guint i = 0; i < count_members(landing); i++) {
        const VvMember *member = member_at(landing, i);
        if (is_loaded(member)) {
            vv_notices_give(monitor_of(landing), &member->notices);
            vv_checks_warn(session->engine, vv_model_table(session->applied, member->name));
        }
    }
}

static VvOk land(Landing *landing) {
    VvLedger *ledger = landing->ledger;
    if (landing->is_whole) { /* which ends the troubles of tables that it no longer has */
        vv_ledger_note(ledger,
                       (VvRun){.source = landing->members.source->name, .outcome = VV_LISTED});
    }
    bool is_clean = false;
    while (!is_clean) {
        if (!load_members(landing, &is_clean)) {
            return false;
        }
        const VvMember *culprit = find_culprit(landing);
        if (culprit != NULL) {
            hold_back(landing, culprit);
            return true;
        }
        if (!is_clean) {
            vv_ledger_abandon(ledger);
        }
    }
    note_troubles(landing, NULL);
    /* A source's former name goes with the last table that it had brought. */
    if (!vv_ledger_begin(ledger, NULL, landing->error) ||
        !vv_save_sources(ledger->session, NULL, &(bool){false}, landing->error) ||
        (landing->capture != NULL && !vv_capture_save(landing->capture, landing->error)) ||
        !vv_ledger_commit(ledger, landing->error)) {
        return false;
    }
    landing->has_landed = true;
    give_notices(landing);
    return true;
}

/* Whether any is left. A log has one position for all its tables, so there all stay. */
static bool keep_named(const Landing *landing, const GPtrArray *only, GPtrArray *unmet) {
    bool has_any = false;
    for (guint i = 0; i < count_members(landing); i++) {
        VvMember *member = member_at(landing, i);
        const int place = vv_names_find(unmet, member->name);
        if (place >= 0) {
            g_ptr_array_remove_index(unmet, (guint)place);
        }
        const bool is_named = only == NULL || vv_names_find(only, member->name) >= 0;
        has_any |= is_named && !member->is_left_out;
        member->is_left_out |= !is_named && landing->capture == NULL;
    }
    return has_any || only == NULL;
}

static VvOk take_source(Landing *landing, const GPtrArray *only, GPtrArray *unmet) {
    VvMembers *members = &landing->members;
    VvCapture *capture = landing->capture;
    VarveError *error = landing->error;
    /* The lock comes first, so that snapshots land in the order in which they were taken. */
    g_autoptr(VvDatabase) database =
        vv_ledger_begin(landing->ledger, NULL, error)
            ? vv_database_open(members->source, monitor_of(landing), error)
            : NULL;
    if (database == NULL || !vv_members_find(members, database, error)) {
        return false;
    }
    if (!keep_named(landing, only, unmet)) {
        return true;
    }
    if ((capture != NULL && !vv_capture_open(capture, members, &database, error)) ||
        !read_members(landing, database)) {
        return false;
    }
    g_clear_pointer(&database, vv_database_close); /* its locks hold up the source's own changes */
    return (capture == NULL || vv_capture_drain(capture, &landing->at, error)) && land(landing);
}

/* Returns whether its capture asks for another round. */
static bool sync_once(Landing landing, const GPtrArray *only, GPtrArray *unmet) {
    VarveError error = {0};
    landing.error = &error;
    if (take_source(&landing, only, unmet)) {
        vv_ledger_abandon(landing.ledger);
    } else {
        vv_ledger_fail(landing.ledger, (VvRun){.source = landing.members.source->name}, &error);
    }
    const bool goes_again =
        landing.capture != NULL && vv_capture_end(landing.capture, landing.has_landed);
    vv_members_clear(&landing.members);
    return goes_again;
}

void vv_sync_database(const VvJob *job, const VvDatabaseSource *source, const GPtrArray *only,
                      GPtrArray *unmet) {
    VvCapture *kept =
        job->captures != NULL ? g_hash_table_lookup(job->captures, source->name) : NULL;
    g_autoptr(VvCapture) own =
        source->follows_log && kept == NULL ? vv_capture_new(source, job->captures != NULL) : NULL;
    const Landing landing = {.members = {.job = job, .source = source},
                             .ledger = job->ledger,
                             .is_whole = only == NULL || source->follows_log,
                             .at = VV_NO_TIME,
                             .capture = kept != NULL ? kept : own};
    if (own != NULL && job->captures != NULL) {
        g_hash_table_insert(job->captures, g_strdup(source->name), g_steal_pointer(&own));
    }
    vv_job_progress(job, 0, source->name);
    if (sync_once(landing, only, unmet)) {
        sync_once(landing, only, unmet);
    }
}
