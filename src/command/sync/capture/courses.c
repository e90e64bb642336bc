/* Decides for each table whether the log can go on, needs a snapshot first, or is of no use. */
#include "base/text.h"
#include "command/sync/capture/private.h"

/* As the reason for a snapshot that is the first, or was asked for. */
static const char UNSAID[] = "";

static void clear_course(void *data) {
    VvCourse *course = data;
    vv_table_free(course->table);
    g_free(course->obstacle.reason);
    g_free(course->obstacle.hint);
    g_free(course->terms);
}

static const char *find_loss(const VvCapture *capture) {
    const VvSurvey *survey = capture->survey;
    if (capture->stored == NULL) {
        return UNSAID;
    }
    const VvLsn position = vv_lsn_parse(capture->stored->position);
    if (capture->is_copied) {
        return "this warehouse is a copy, and the original keeps its slot";
    }
    if (!survey->slot.exists || survey->slot.is_lost) {
        return survey->slot.exists ? "the server has removed log that its slot needed"
                                   : "its slot is gone";
    }
    if (!survey->has_publication || capture->has_made_publication) {
        return "its publication is gone";
    }
    if (survey->end < position) {
        return "the server has gone back to an earlier state";
    }
    return survey->slot.confirmed > position
               ? "its slot is ahead of this warehouse, as after a restore of that"
               : NULL;
}

/* The first setting by which a history is something else than each state of its table, or NULL. */
static const char *find_setting(const VvTable *table) {
    const VvSettings *settings = &table->settings;
    const struct {
        const char *name;
        bool is_set;
    } candidates[] = {
        {"mode", settings->mode != VV_FULL},
        {"watermark", table->source.watermark != NULL},
        {"time_column", settings->time_column != NULL},
        {"batch_column", settings->batch_column != NULL},
        {"sequence", settings->sequence != NULL},
        {"delete_marker", settings->marker_column != NULL},
        {"unchanged", vv_settings_may_fill(settings)},
        {"grain", table->by_day},
        {"partition", table->partition->len > 0},
        {"entity_column", table->entity_column != NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (candidates[i].is_set) {
            return candidates[i].name;
        }
    }
    return NULL;
}

static VvObstacle find_obstacle(const VvCapture *capture, const VvCourse *course) {
    const char *setting = course->table != NULL ? find_setting(course->table) : NULL;
    if (setting != NULL) {
        return (VvObstacle){g_strdup_printf("it has the setting `%s`", setting),
                            g_strdup("remove that from varve.yml, and run `varve apply`")};
    }
    const VvObstacle found =
        vv_survey_obstacle(capture->survey, course->member->relation, course->table);
    if (found.reason == NULL && capture->draft != NULL && !course->logged.is_published) {
        return (VvObstacle){g_strdup("it was made during this sync"), g_strdup("sync again")};
    }
    return found;
}

/* Stands for the settings under which unchanged rows would be stored in another way. */
static char *digest_terms(const VvTable *table) {
    g_autoptr(GPtrArray) terms = vv_strings_new();
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->on_change != VV_AS_TABLE || vv_table_leaves_out(table, column) ||
            column->nulls != NULL || column->format != NULL || column->type_is_declared) {
            g_autofree char *nulls =
                column->nulls != NULL ? vv_list_text(column->nulls) : g_strdup("-");
            g_ptr_array_add(
                terms,
                g_strdup_printf("%s %d %d %s %s %s", column->folded, column->on_change,
                                vv_table_leaves_out(table, column), nulls,
                                column->format != NULL ? column->format : "",
                                column->type_is_declared ? vv_type_text(column->type).text : ""));
        }
    }
    vv_strings_sort(terms);
    const VvSettings *settings = &table->settings;
    g_ptr_array_add(terms, g_strdup_printf("%d %s", table->on_change,
                                           settings->time_zone != NULL ? settings->time_zone : ""));
    for (char **text = settings->read; text != NULL && *text != NULL; text++) {
        g_ptr_array_add(terms, g_strdup(*text));
    }
    g_autofree char *joined = vv_join(terms, "\n");
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, joined, -1);
}

static const char *find_break(const VvCapture *capture, const VvCourse *course,
                              const VvStanding *standing) {
    const VvThread *thread = course->thread;
    if (capture->loss != NULL) {
        return capture->loss;
    }
    if (thread == NULL || thread->oid == NULL) {
        return "it is new to the log";
    }
    if (thread->shape[0] == '\0') {
        return "the log had a gap";
    }
    if (!g_str_equal(thread->shape, course->logged.shape)) {
        return "it was altered in a way that may have changed values without a word in the log";
    }
    if (standing->last_disturbance >= standing->last_captured) {
        return "a load, a repair or a rejected change may have made its history differ";
    }
    if (!g_str_equal(thread->terms, course->terms)) {
        return "its columns have other settings";
    }
    const char *mode = vv_option_text(capture->members->job->options, VV_OPT_MODE);
    return mode != NULL && g_ascii_strcasecmp(mode, "full") == 0 ? UNSAID : NULL;
}

/* The thread counts only for the history that it was spun for. */
static void find_thread(const VvCapture *capture, VvCourse *course, const VvStanding *standing) {
    const VvTable *applied =
        vv_model_table(vv_capture_session(capture)->applied, course->member->name);
    const VvThread *thread = capture->stored != NULL && applied != NULL && applied->origin != NULL
                                 ? g_hash_table_lookup(capture->stored->threads, applied->origin)
                                 : NULL;
    if (thread != NULL && (thread->oid == NULL || standing->last_captured != 0)) {
        course->thread = thread;
        course->origin = g_intern_string(applied->origin);
    }
}

static VvOk judge_member(VvCapture *capture, VvMember *member, GHashTable *standings,
                         VarveError *error) {
    static const VvStanding NONE = {.spoken_until = VV_NO_TIME};
    const VvStanding *standing = g_hash_table_lookup(standings, member->name);
    standing = standing != NULL ? standing : &NONE;
    VvCourse course = {.member = member, .spoken_until = standing->spoken_until};
    find_thread(capture, &course, standing);
    if (member->trouble == NULL &&
        (course.table = vv_member_table(capture->members, member, error)) == NULL) {
        if (error->status == VARVE_FAILURE) {
            return false;
        }
        vv_member_blame(member, error);
    }
    if (member->relation != NULL) {
        course.logged = vv_survey_find(capture->survey, member->relation);
        course.obstacle = find_obstacle(capture, &course);
    }
    if (vv_is_followed(&course)) {
        course.terms = digest_terms(course.table);
        course.break_off = find_break(capture, &course, standing);
    }
    member->holds_log = capture->loss == NULL && course.thread != NULL &&
                        course.thread->oid != NULL && course.obstacle.reason == NULL;
    g_array_append_val(capture->courses, course);
    return true;
}

VvOk vv_capture_judge(VvCapture *capture, VvDatabase *database, VarveError *error) {
    g_clear_pointer(&capture->courses, g_array_unref);
    g_clear_pointer(&capture->survey, vv_survey_free);
    capture->courses = g_array_new(FALSE, FALSE, sizeof(VvCourse));
    g_array_set_clear_func(capture->courses, clear_course);
    capture->survey = vv_survey_take(database, capture->slot, error);
    g_autoptr(GHashTable) standings =
        capture->survey != NULL ? vv_captures_standings(vv_capture_session(capture)->engine, error)
                                : NULL;
    bool done = standings != NULL;
    capture->loss = done ? find_loss(capture) : NULL;
    for (guint i = 0; done && i < capture->members->all->len; i++) {
        VvMember *member = capture->members->all->pdata[i];
        done = member->is_left_out || judge_member(capture, member, standings, error);
    }
    return done;
}

static void tell_of_slot(const VvCapture *capture, VvMonitor *monitor) {
    const char *source = capture->source->name;
    const char *limit = capture->survey->log_limit;
    g_autofree char *word = vv_shell_word(source);
    g_autofree char *hint = g_strdup_printf(
        "sync it often, watch `varve status`, and end it with `varve sync --release %s`%s", word,
        limit != NULL ? "" : "; the server's max_slot_wal_keep_size can set a limit");
    g_autofree char *danger = limit != NULL ? g_strconcat("up to ", limit, " on its disk", NULL)
                                            : g_strdup("without limit, which can fill its disk");
    if (capture->stored != NULL) {
        vv_notify(monitor, VARVE_WARNING, NULL,
                  "%s: %s; a snapshot stands in for the changes since %s", source, capture->loss,
                  vv_time_text(capture->stored->checked_at).text);
    }
    vv_notify(monitor, VARVE_WARNING, hint,
              "%s: %s the replication slot %s; between syncs the server keeps its log for that, %s",
              source, capture->has_made_slot ? "made" : "would make", capture->slot, danger);
}

static void tell_of_member(const VvCapture *capture, const VvCourse *course, VvMonitor *monitor) {
    const char *source = capture->source->name;
    const char *table = course->member->relation->qualified;
    const char *obstacle = course->obstacle.reason;
    if (obstacle != NULL &&
        (course->thread == NULL || g_strcmp0(course->thread->obstacle, obstacle) != 0)) {
        g_autofree char *hint = g_strconcat("to follow it, ", course->obstacle.hint, NULL);
        vv_notify(monitor, VARVE_WARNING, hint,
                  "%s: %s is read whole at each sync, and its states in between are not kept: %s",
                  source, table, obstacle);
    } else if (course->break_off != NULL && course->break_off[0] != '\0' && capture->loss == NULL) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%s: took a snapshot of %s, since %s", source, table,
                  course->break_off);
    }
}

void vv_capture_tell(const VvCapture *capture) {
    VvMonitor *monitor = &vv_capture_session(capture)->varve->monitor;
    bool follows_any = false;
    for (guint i = 0; i < capture->courses->len; i++) {
        const VvCourse *course = vv_capture_course(capture, i);
        if (course->member->trouble == NULL) {
            tell_of_member(capture, course, monitor);
            follows_any |= vv_is_followed(course);
        }
    }
    if (capture->loss != NULL && follows_any) {
        tell_of_slot(capture, monitor);
    }
}
