/* The steps of one round. */
#include "base/connection.h"
#include "command/sync/capture/private.h"

/* How far two machines' clocks may differ, and how often a follower reads the other tables. */
#define MOST_SKEW (10 * G_TIME_SPAN_MINUTE)
#define WHOLE_READS (10 * G_TIME_SPAN_MINUTE)

VvCapture *vv_capture_new(const VvDatabaseSource *source, bool goes_on) {
    const VvCapture capture = {.source = source,
                               .goes_on = goes_on,
                               .shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                               (GDestroyNotify)vv_extract_free)};
    return g_memdup2(&capture, sizeof capture);
}

static void close_stream(VvCapture *capture, bool frees_log) {
    if (capture->stream != NULL) {
        vv_stream_close(g_steal_pointer(&capture->stream), frees_log);
    }
}

void vv_capture_free(VvCapture *capture) {
    close_stream(capture, false);
    g_hash_table_unref(capture->shapes);
    g_free(capture);
}

static VvMonitor *monitor_of(const VvCapture *capture) {
    return &vv_capture_session(capture)->varve->monitor;
}

static bool writes(const VvCapture *capture) {
    return vv_capture_session(capture)->access == VV_WRITE;
}

/* Opening */

static VvOk read_stored(VvCapture *capture, VarveError *error) {
    const VvSession *session = vv_capture_session(capture);
    g_autoptr(GPtrArray) all = vv_captures_read(session->engine, error);
    if (all == NULL) {
        return false;
    }
    const int place = vv_capture_find(capture->members->job, all, capture->source);
    capture->stored = place >= 0 ? g_ptr_array_steal_index(all, (guint)place) : NULL;
    capture->is_copied = place >= 0 && vv_capture_is_copied(session, capture->stored);
    capture->slot = place >= 0 && !capture->is_copied
                        ? g_strdup(capture->stored->slot)
                        : vv_capture_name_slot(session, capture->source->name);
    return true;
}

static bool needs_snapshot(const VvCapture *capture) {
    for (guint i = 0; i < capture->courses->len; i++) {
        if (vv_capture_course(capture, i)->break_off != NULL) {
            return true;
        }
    }
    return false;
}

/* A table that a trouble hides, as one that was renamed, may be wanted again once that is mended.
 */
static VvPublishing choose_published(const VvCapture *capture, GPtrArray *wanted,
                                     GPtrArray *barred) {
    VvPublishing publishing = {wanted, barred, false};
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvCourse *course = vv_capture_course(capture, i);
        if (vv_is_followed(course) || course->obstacle.reason != NULL) {
            g_ptr_array_add(vv_is_followed(course) ? wanted : barred,
                            (void *)course->member->relation);
        }
        publishing.keeps_others |= course->member->trouble != NULL;
    }
    return publishing;
}

/* The database is closed first: whoever waits for its locks could hold up both of these. */
static VvOk reopen(VvCapture *capture, const VvPublishing *publishing, VvDatabase **database,
                   VarveError *error) {
    VvMonitor *monitor = monitor_of(capture);
    g_clear_pointer(database, vv_database_close);
    if (publishing != NULL) {
        if (!vv_publish(capture->source, capture->survey, publishing, monitor, error)) {
            return false;
        }
        capture->has_made_publication = !capture->survey->has_publication;
    }
    if (needs_snapshot(capture)) {
        vv_job_progress(capture->members->job, 0, "waiting for the source's open transactions");
        capture->draft = vv_slot_draft_new(capture->source, monitor);
        *database = vv_slot_draft_open(capture->draft, error);
    } else {
        *database = vv_database_open(capture->source, monitor, error);
    }
    return *database != NULL && vv_members_find(capture->members, *database, error) &&
           vv_capture_judge(capture, *database, error);
}

/* Until the publication is as it should be, and a snapshot, if one is needed, has a position. */
static VvOk settle(VvCapture *capture, VvDatabase **database, VarveError *error) {
    for (bool is_first = true; capture->draft == NULL; is_first = false) {
        g_autoptr(GPtrArray) wanted = g_ptr_array_new();
        g_autoptr(GPtrArray) barred = g_ptr_array_new();
        const VvPublishing publishing = choose_published(capture, wanted, barred);
        const bool differs = vv_publication_differs(capture->survey, &publishing);
        if (differs && !vv_publication_check(capture->survey, &publishing, error)) {
            return false;
        }
        if (!writes(capture) || !(needs_snapshot(capture) || (differs && is_first))) {
            return true;
        }
        if (!reopen(capture, differs ? &publishing : NULL, database, error)) {
            return false;
        }
    }
    return true;
}

/* A follower asks for them only once for each shape. */
static VvOk describe(VvCapture *capture, VvDatabase *database, VvCourse *course,
                     VarveError *error) {
    const VvSourceRelation *relation = course->member->relation;
    g_autofree char *key = g_strconcat(course->logged.shape, relation->qualified, NULL);
    VvExtract *fields = g_hash_table_lookup(capture->shapes, key);
    if (fields == NULL && (fields = vv_database_describe(database, relation, error)) != NULL) {
        g_hash_table_insert(capture->shapes, g_steal_pointer(&key), fields);
    }
    course->fields = fields;
    return fields != NULL;
}

static VvOk check_time(const VvCapture *capture, const VvCourse *course, VarveError *error) {
    if (course->spoken_until <= capture->survey->now + MOST_SKEW) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "its history reaches to %s, but the source's clock shows %s",
            vv_time_text(course->spoken_until).text, vv_time_text(capture->survey->now).text);
    return vv_hint(error, "undo the load that is dated ahead, or set that clock right");
}

static VvOk instruct_members(VvCapture *capture, VvDatabase *database, VarveError *error) {
    const gint64 now = g_get_monotonic_time();
    capture->reads_whole =
        capture->read_whole_at == 0 || now - capture->read_whole_at > WHOLE_READS;
    for (guint i = 0; i < capture->courses->len; i++) {
        VvCourse *course = vv_capture_course(capture, i);
        VvMember *member = course->member;
        const bool was_read_whole = course->thread != NULL && course->thread->obstacle != NULL;
        member->is_followed = vv_is_followed(course);
        member->is_current = member->is_followed ? course->break_off == NULL
                                                 : was_read_whole && !capture->reads_whole;
        if (member->is_followed &&
            !(check_time(capture, course, error) &&
              (!member->holds_log || describe(capture, database, course, error)))) {
            if (error->status == VARVE_FAILURE) {
                return false;
            }
            vv_member_blame(member, error);
        }
    }
    return true;
}

VvOk vv_capture_open(VvCapture *capture, VvMembers *members, VvDatabase **database,
                     VarveError *error) {
    capture->members = members;
    return read_stored(capture, error) && vv_capture_judge(capture, *database, error) &&
           settle(capture, database, error) && instruct_members(capture, *database, error);
}

/* Draining */

static VvOk open_stream(VvCapture *capture, VvLsn position, VarveError *error) {
    if (capture->streamed != position) {
        close_stream(capture, false);
    }
    if (capture->stream == NULL) {
        capture->stream =
            vv_stream_open(capture->source, capture->slot, position, monitor_of(capture), error);
    }
    return capture->stream != NULL;
}

static GArray *list_followed(const VvCapture *capture) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(VvFollowed));
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvCourse *course = vv_capture_course(capture, i);
        if (course->fields != NULL) {
            const bool is_same = g_str_equal(course->thread->oid, course->logged.oid);
            const VvFollowed followed = {.oid = course->thread->oid,
                                         .only_as = is_same ? NULL : course->origin,
                                         .table = course->table,
                                         .shape = course->fields};
            g_array_append_val(all, followed);
        }
    }
    return all;
}

/* `all` is as list_followed has made it. */
static void hand_out(const VvCapture *capture, const GArray *all) {
    for (guint i = 0, next = 0; i < capture->courses->len; i++) {
        VvCourse *course = vv_capture_course(capture, i);
        const VvFollowed *followed =
            course->fields != NULL ? &g_array_index(all, VvFollowed, next++) : NULL;
        if (followed == NULL) {
            continue;
        }
        course->member->changes.extract = followed->changes;
        course->has_gap = followed->gap != NULL && course->break_off == NULL;
        if (followed->gap != NULL) {
            vv_notify(monitor_of(capture), VARVE_WARNING, NULL,
                      "%s: its later changes give way to a snapshot, since %s",
                      course->fields->name, followed->gap);
        }
    }
}

static VvOk take_changes(VvCapture *capture, VvLsn from, bool is_exact, VarveError *error) {
    g_autoptr(GArray) followed = list_followed(capture);
    const bool done = open_stream(capture, from, error) &&
                      vv_stream_drain(capture->stream, &capture->position, is_exact, error) &&
                      vv_stream_unpack(capture->stream, followed, &capture->last_at, error);
    hand_out(capture, followed);
    return done;
}

/* After every state so far, and every load that an earlier sync has dated by another clock. */
static VvTime date_reading(const VvCapture *capture, VvTime asked) {
    VvTime at = MAX(asked != VV_NO_TIME ? asked : capture->survey->now, capture->last_at + 1);
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvCourse *course = vv_capture_course(capture, i);
        if (course->break_off != NULL && course->member->trouble == NULL) {
            at = MAX(at, course->spoken_until + 1);
        }
    }
    return at;
}

VvOk vv_capture_drain(VvCapture *capture, VvTime *at, VarveError *error) {
    if (*at > capture->survey->now + MOST_SKEW) {
        vv_fail(error, VARVE_USAGE,
                "--at lies ahead of the source's clock, which dates its changes");
        return vv_hint(error, "leave --at out");
    }
    const bool is_exact = capture->draft != NULL;
    capture->position = is_exact ? vv_slot_draft_position(capture->draft) : capture->survey->end;
    capture->last_at = capture->stored != NULL ? capture->stored->last_at : VV_NO_TIME;
    if (capture->stored == NULL || capture->loss != NULL) {
        close_stream(capture, false);
    } else {
        g_clear_pointer(&capture->draft, vv_slot_draft_free);
        if (!take_changes(capture, vv_lsn_parse(capture->stored->position), is_exact, error)) {
            return false;
        }
    }
    capture->members->changed_at = capture->last_at;
    g_strlcpy(capture->members->position, vv_lsn_text(capture->position).text,
              sizeof capture->members->position);
    *at = date_reading(capture, *at);
    capture->last_at = needs_snapshot(capture) ? *at : capture->last_at;
    return true;
}

/* Saving and ending */

static VvCaptured *record(const VvCapture *capture) {
    VvCaptured *captured = vv_captured_new();
    captured->source = g_strdup(capture->source->name);
    captured->url = vv_connection_redact(capture->source->url);
    captured->home = vv_capture_home(vv_capture_session(capture));
    captured->slot = g_strdup(capture->slot);
    captured->position = g_strdup(capture->members->position);
    captured->last_at = capture->last_at;
    captured->checked_at = MAX(capture->survey->now, capture->last_at);
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvCourse *course = vv_capture_course(capture, i);
        const VvThread followed = {.oid = (char *)course->logged.oid,
                                   .shape = course->has_gap ? "" : (char *)course->logged.shape,
                                   .terms = course->terms};
        if (course->member->trouble == NULL) {
            vv_captured_add(captured, course->member->relation->qualified,
                            vv_is_followed(course)
                                ? followed
                                : (VvThread){.obstacle = course->obstacle.reason});
        }
    }
    return captured;
}

static bool follows_any(const VvCapture *capture) {
    bool follows = false;
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvMember *member = vv_capture_course(capture, i)->member;
        follows |= member->is_followed && member->trouble == NULL;
    }
    return follows;
}

/* A slot that is made before the commit is never missing for a position. If this process dies in
 * between, the next sync replaces it. */
VvOk vv_capture_save(VvCapture *capture, VarveError *error) {
    if (!writes(capture) || (capture->loss != NULL && !follows_any(capture))) {
        return true;
    }
    g_autoptr(VvCaptured) captured = record(capture);
    if (!vv_captures_save(vv_capture_session(capture)->engine, captured,
                          capture->stored != NULL ? capture->stored->source : NULL, error)) {
        return false;
    }
    capture->has_made_slot = capture->loss != NULL;
    return !capture->has_made_slot || vv_slot_draft_keep(capture->draft, capture->slot, error);
}

/* An interrupt must not stop it. */
static void take_back(const VvCapture *capture) {
    VvMonitor quiet = {0};
    VarveError error = {0};
    if ((capture->has_made_slot || capture->has_made_publication) &&
        !vv_slot_release(capture->source, capture->slot, capture->has_made_publication, &quiet,
                         &(bool){false}, &error)) {
        vv_notify(monitor_of(capture), VARVE_WARNING,
                  "the next sync replaces it, and `varve sync --release` drops it",
                  "%s: cannot drop the slot or publication %s: %s", capture->source->name,
                  capture->slot, error.message);
    }
}

static void forget_round(VvCapture *capture) {
    g_clear_pointer(&capture->courses, g_array_unref);
    g_clear_pointer(&capture->survey, vv_survey_free);
    g_clear_pointer(&capture->stored, vv_captured_free);
    g_free(capture->slot);
    *capture =
        (VvCapture){capture->source,   capture->goes_on, capture->stream,
                    capture->streamed, capture->shapes,  .read_whole_at = capture->read_whole_at};
}

static bool has_gap(const VvCapture *capture) {
    bool has = false;
    for (guint i = 0; i < capture->courses->len; i++) {
        has |= vv_capture_course(capture, i)->has_gap;
    }
    return has;
}

bool vv_capture_end(VvCapture *capture, bool has_landed) {
    const bool is_stored = has_landed && writes(capture);
    const bool has_slot = is_stored && (capture->loss == NULL || capture->has_made_slot);
    const bool goes_again = has_slot && has_gap(capture);
    g_clear_pointer(&capture->draft, vv_slot_draft_free);
    if (has_landed) {
        vv_capture_tell(capture);
        capture->read_whole_at =
            capture->reads_whole ? g_get_monotonic_time() : capture->read_whole_at;
    }
    if (has_slot && capture->stream != NULL) {
        vv_stream_confirm(capture->stream, capture->position);
    }
    if (!has_slot || !capture->goes_on) {
        close_stream(capture, has_slot);
    }
    capture->streamed = capture->position;
    if (has_slot && capture->goes_on) { /* if it cannot, the next round tells why */
        vv_ignore(open_stream(capture, capture->position, &(VarveError){0}));
    } else if (!has_slot) {
        take_back(capture);
    }
    forget_round(capture);
    return goes_again;
}
