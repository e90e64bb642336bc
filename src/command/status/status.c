#include "command/status/status.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/deliver/deliver.h"
#include "command/derive/derive.h"
#include "command/status/deliveries.h"
#include "command/status/slots.h"
#include "history/runs/runs.h"
#include "model/lineage/lineage.h"
#include "publish/lag/lag.h"

enum { TEXT_BYTES = 4096, MOST_FILES_LISTED = 5 };

static const char BEHIND[] = "behind";

typedef struct {
    const VvSession *session;
    const char *at; /* or NULL for now */
    GArray *runs;   /* VvRun: those that stand */
    bool lists_each;
    VvDeliveryCache *deliveries;
    VarveRows *rows;
    GArray *lags; /* VvLag */
    VvSlots *slots;
    const VvModel *names; /* see vv_lineage_overlay */
    guint troubled, behind, underived;
    const VvRun *advice; /* the first trouble that has a hint or a file, or NULL */
    VarveError *error;
} Report;

static const VvDatabaseSource *find_source(const VvSession *session, const char *name) {
    const VvDatabaseSource *wanted = vv_model_source(session->wanted, name);
    return wanted != NULL ? wanted : vv_model_source(session->applied, name);
}

/* The model file has the say, so that `every` and `retired` hold as soon as they are written. */
static const VvTable *find_table(const VvSession *session, const char *name) {
    const VvTable *wanted = vv_model_table(session->wanted, name);
    return wanted != NULL ? wanted : vv_model_table(session->applied, name);
}

/* The one that still brings the table, or NULL. */
static const VvDatabaseSource *source_of(const VvSession *session, const char *name) {
    const VvTable *applied = vv_model_table(session->applied, name);
    const VvDatabaseSource *source =
        applied != NULL ? find_source(session, applied->brought_by) : NULL;
    return source != NULL && vv_source_selects(source, applied->origin) ? source : NULL;
}

static VvSchedule schedule_of(const VvTable *table, const VvDatabaseSource *source) {
    VvSchedule schedule = table->schedule;
    if (source != NULL && schedule.grace.unit == VV_NO_SPAN && schedule.every.unit == VV_NO_SPAN) {
        schedule.grace = source->schedule.grace;
    }
    if (source != NULL && schedule.every.unit == VV_NO_SPAN) {
        schedule.every = source->schedule.every;
    }
    return table->retired ? (VvSchedule){0} : schedule;
}

static bool is_about(const char *subject, const char *name) {
    return subject != NULL && name != NULL && vv_name_equal(subject, name);
}

/* Whether the table had a source of its own, which the model has dropped. No sync would ever end
 * that source's trouble. */
static bool has_lost_source(const Report *report, const VvRun *run) {
    const VvSession *session = report->session;
    const VvTable *table = vv_model_table(
        session->varve->model_path != NULL ? session->wanted : session->applied, run->table);
    return run->source == NULL &&
           (table != NULL ? !vv_table_has_own_source(table) && table->derived == NULL
                          : session->varve->model_path != NULL);
}

/* The table's open troubles, oldest first. A later word on it or on its source ends an earlier. */
static GPtrArray *find_troubles(const Report *report, const char *table, const char *source) {
    GPtrArray *troubles = g_ptr_array_new();
    VvRun *whole = NULL;
    for (guint i = 0; i < report->runs->len; i++) {
        VvRun *run = &g_array_index(report->runs, VvRun, i);
        const bool ends_own =
            whole != NULL && is_about(run->source, whole->source) && run->outcome == VV_LISTED;
        if (run->file != NULL && is_about(run->table, table)) {
            g_ptr_array_add(troubles, run);
        } else if (run->table != NULL ? is_about(run->table, table)
                                      : is_about(run->source, source) || ends_own) {
            whole = run;
        }
    }
    if (whole != NULL && vv_run_is_trouble(whole) && !has_lost_source(report, whole)) {
        g_ptr_array_add(troubles, whole);
    }
    return troubles;
}

static void start_clause(GString *detail) {
    g_string_append(detail, detail->len > 0 ? "; " : "");
}

static void list_other_files(const GPtrArray *troubles, const VvRun *told, GString *detail) {
    guint count = 0;
    for (guint i = 0; i < troubles->len; i++) {
        const VvRun *run = troubles->pdata[i];
        if (run != told && run->file != NULL && count++ < MOST_FILES_LISTED) {
            g_string_append_printf(detail, "; %s %s", vv_outcome_name(run->outcome), run->file);
        }
    }
    if (count > MOST_FILES_LISTED) {
        g_string_append_printf(detail, " and %u more", count - MOST_FILES_LISTED);
    }
}

/* Returns the state that they make, or NULL. */
static const char *tell_troubles(Report *report, const GPtrArray *troubles, GString *detail) {
    if (troubles->len == 0) {
        return NULL;
    }
    const VvRun *worst = NULL;
    for (guint i = 0; i < troubles->len; i++) {
        const VvRun *run = troubles->pdata[i];
        worst = worst == NULL || run->outcome >= worst->outcome ? run : worst;
    }
    const char *message = worst->message != NULL ? worst->message : "";
    if (worst->file != NULL && strstr(message, worst->file) == NULL) {
        g_string_append_printf(detail, "%s: ", worst->file);
    }
    g_autoptr(GRegex) line_end = g_regex_new("\\s*\n\\s*", 0, 0, NULL);
    g_autofree char *one_line = g_regex_replace_literal(line_end, message, -1, 0, " ", 0, NULL);
    g_string_append(detail, one_line);
    if (report->advice == NULL && (worst->hint != NULL || worst->file != NULL)) {
        report->advice = worst;
    }
    list_other_files(troubles, worst, detail);
    return vv_outcome_name(worst->outcome);
}

static void tell_punctuality(VvPunctuality found, const GString *gaps, GString *detail) {
    if (found.last_at == VV_NO_TIME) {
        start_clause(detail);
        g_string_append(detail, "no delivery yet");
    }
    if (gaps->len > 0) {
        start_clause(detail);
        g_string_append_printf(detail, "missing %s", gaps->str);
    }
}

/* Returns the state that they make, or NULL. */
static const char *tell_lags(const Report *report, const char *table, GString *detail) {
    const char *state = NULL;
    for (guint i = 0; i < report->lags->len; i++) {
        const VvLag *lag = &g_array_index(report->lags, VvLag, i);
        if (is_about(lag->table, table)) {
            start_clause(detail);
            g_string_append(detail, lag->description);
            state = BEHIND;
        }
    }
    return state;
}

/* Sets *state if the table awaits a sync. */
static VvOk tell_arrears(Report *report, const char *name, const char **state, GString *detail) {
    VvDerivedLag lag;
    if (!vv_derived_lag(report->session, report->names, name, &lag, report->error)) {
        return false;
    }
    if (vv_derived_is_behind(lag)) {
        g_autofree char *text = vv_derived_lag_text(lag);
        start_clause(detail);
        g_string_append(detail, text);
        report->underived++;
        *state = BEHIND;
    }
    return true;
}

static void add_row(Report *report, const char *name, const char *state, VvPunctuality found,
                    const char *missing, const GString *detail) {
    const VvTimeText last_at = vv_time_text(found.last_at);
    const VvTimeText due_at = vv_time_text(found.due_at);
    state = state != NULL ? state : found.is_late ? "late" : "ok";
    report->behind += g_str_equal(state, BEHIND);
    report->troubled += !g_str_equal(state, "ok");
    vv_rows_add(report->rows,
                (const char *[]){name, state, found.last_at != VV_NO_TIME ? last_at.text : NULL,
                                 vv_time_in_range(found.due_at) ? due_at.text : NULL, missing,
                                 detail->len > 0 ? detail->str : NULL});
}

static VvOk judge_table(Report *report, const char *name, const VvTable *table,
                        const VvDeliveries *deliveries, VvTime now) {
    g_autoptr(GArray) times = g_array_ref(deliveries->times);
    const VvSlotReport slot =
        vv_slots_report(report->slots, vv_model_table(report->session->applied, name));
    /* A log gives no load to a table that has not changed. The two clocks may differ. */
    if (slot.checked_at != VV_NO_TIME && (slot.checked_at <= now || report->at == NULL)) {
        g_array_unref(times);
        times = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(VvTime)), slot.checked_at);
    }
    const VvDatabaseSource *source = source_of(report->session, name);
    const VvSchedule schedule = schedule_of(table, source);
    g_autoptr(GTimeZone) zone = vv_zone_new(table->settings.time_zone);
    g_autoptr(GString) gaps = g_string_new("");
    const VvPunctuality found = vv_schedule_judge(schedule, times, now, zone, gaps);
    g_autoptr(GString) detail = g_string_new(table->retired ? "retired" : "");
    g_autoptr(GPtrArray) troubles =
        find_troubles(report, name, source != NULL ? source->name : NULL);
    const char *state = table->retired ? NULL : tell_troubles(report, troubles, detail);
    tell_punctuality(found, gaps, detail);
    if (slot.clause != NULL) {
        start_clause(detail);
        g_string_append(detail, slot.clause);
        state = state == NULL && slot.has_failed ? vv_outcome_name(VV_FAILED) : state;
    }
    const char *lag = tell_lags(report, name, detail);
    if (!table->retired && state == NULL && !tell_arrears(report, name, &lag, detail)) {
        return false;
    }
    state = state != NULL || found.is_late ? state : lag;
    g_autofree char *missing = g_strdup_printf("%" PRId64, found.missing);
    add_row(report, name, state, found, missing, detail);
    return true;
}

/* A log gives no load to a table that has not changed, so none is missing there. */
static void list_each(const Report *report, const char *name, const VvTable *table,
                      const VvDeliveries *deliveries, VvTime now) {
    const VvDatabaseSource *source = source_of(report->session, name);
    const bool follows_log =
        vv_slots_report(report->slots, vv_model_table(report->session->applied, name)).checked_at !=
        VV_NO_TIME;
    g_autoptr(GTimeZone) zone = vv_zone_new(table->settings.time_zone);
    vv_deliveries_list(deliveries, name, follows_log ? (VvSchedule){0} : schedule_of(table, source),
                       now, zone, report->rows);
}

static VvOk add_table(Report *report, const char *name, VvTime now) {
    g_autoptr(VvTable) unknown = vv_table_new(name);
    const VvTable *table = find_table(report->session, name);
    table = table != NULL ? table : unknown;
    if (report->at != NULL &&
        !vv_given_time(report->at, table->settings.time_zone, &now, report->error)) {
        return vv_hint(report->error, "write 2024-01-31 or \"2024-01-31 18:00\"");
    }
    const VvDeliveries *deliveries =
        vv_deliveries_until(report->deliveries, name, now, report->error);
    if (deliveries != NULL && report->lists_each) {
        list_each(report, name, table, deliveries, now);
        return true;
    }
    return deliveries != NULL && judge_table(report, name, table, deliveries, now);
}

/* A source that has brought no table yet stands in for those that it will. */
static void add_source(Report *report, const VvDatabaseSource *source) {
    g_autoptr(GPtrArray) troubles = find_troubles(report, NULL, source->name);
    g_autoptr(GString) detail = g_string_new("");
    const char *state = tell_troubles(report, troubles, detail);
    start_clause(detail);
    g_string_append(detail, "this source has brought no table yet");
    const VvPunctuality found = {VV_NO_TIME, VV_NO_TIME, source->schedule.every.unit != VV_NO_SPAN,
                                 0};
    add_row(report, source->name, state, found, "0", detail);
}

/* A view that is no table's own has a row while it is behind. */
static void add_views(Report *report) {
    for (guint i = 0; i < report->lags->len; i++) {
        const VvLag *lag = &g_array_index(report->lags, VvLag, i);
        if (lag->table == NULL) {
            g_autofree char *name = g_strjoin(".", lag->schema, lag->name, NULL);
            g_autoptr(GString) detail = g_string_new(lag->description);
            add_row(report, name, BEHIND, (VvPunctuality){VV_NO_TIME, VV_NO_TIME, false, 0}, "0",
                    detail);
        }
    }
}

/* With those that a source would have brought, had they not been refused. */
static GPtrArray *list_tables(const Report *report) {
    const VvModel *models[] = {report->session->applied, report->session->wanted};
    GPtrArray *names = vv_strings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->tables->len; j++) {
            vv_names_add(names, ((const VvTable *)models[i]->tables->pdata[j])->name);
        }
    }
    for (guint i = 0; i < report->runs->len; i++) {
        const VvRun *run = &g_array_index(report->runs, VvRun, i);
        const bool is_lasting = report->session->varve->model_path == NULL ||
                                find_source(report->session, run->source) != NULL;
        g_autoptr(GPtrArray) troubles = run->table != NULL && vv_run_is_trouble(run) && is_lasting
                                            ? find_troubles(report, run->table, NULL)
                                            : NULL;
        if (troubles != NULL && troubles->len > 0) {
            vv_names_add(names, run->table);
        }
    }
    vv_strings_sort(names);
    return names;
}

static bool belongs_to(const Report *report, const char *table, const VvDatabaseSource *source) {
    g_autoptr(GPtrArray) troubles = find_troubles(report, table, NULL);
    const VvRun *last = troubles->len > 0 ? troubles->pdata[troubles->len - 1] : NULL;
    return source_of(report->session, table) == source ||
           (last != NULL && is_about(last->source, source->name));
}

static bool has_row(const Report *report, const GPtrArray *names, const VvDatabaseSource *source) {
    bool has = false;
    for (guint i = 0; !has && i < names->len; i++) {
        has = belongs_to(report, names->pdata[i], source);
    }
    return has;
}

static VvOk add_rows(Report *report, const char *only) {
    const VvSession *session = report->session;
    const VvModel *model = session->varve->model_path != NULL ? session->wanted : session->applied;
    const VvDatabaseSource *asked = vv_model_source(model, only);
    g_autoptr(GPtrArray) names = list_tables(report);
    if (only != NULL && asked == NULL && vv_names_find(names, only) < 0) {
        return vv_model_need_table(session->applied, only, report->error) != NULL;
    }
    const VvTime now = vv_time_now();
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if ((only == NULL || vv_name_equal(name, only) ||
             (asked != NULL && belongs_to(report, name, asked))) &&
            !add_table(report, name, now)) {
            return false;
        }
    }
    if (report->lists_each) {
        return true;
    }
    for (guint i = 0; i < model->sources->len; i++) {
        const VvDatabaseSource *source = model->sources->pdata[i];
        if ((only == NULL || source == asked) && !has_row(report, names, source)) {
            add_source(report, source);
        }
    }
    if (only == NULL) {
        add_views(report);
    }
    return true;
}

static VarveRows *new_rows(void) {
    static const struct {
        const char *name;
        VarveType kind;
    } COLUMNS[] = {{"table", VARVE_TEXT},        {"state", VARVE_TEXT},
                   {"last_at", VARVE_TIMESTAMP}, {"due_at", VARVE_TIMESTAMP},
                   {"missing", VARVE_INTEGER},   {"detail", VARVE_TEXT}};
    VarveRows *rows = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        vv_rows_add_column(rows, COLUMNS[i].name, (VvType){.kind = COLUMNS[i].kind});
    }
    return rows;
}

static void give_advice(const Report *report) {
    const VvRun *run = report->advice;
    if (report->underived > 0 && report->behind == report->troubled) {
        vv_hint(report->error, "`varve sync` brings a derived table up to date, once its inputs "
                               "have had a load");
        return;
    }
    if (report->behind == report->troubled) {
        vv_hint(
            report->error,
            "the history is whole; mend the cause, such as a session or an object that is named, "
            "and the next load, sync or apply renews the view");
        return;
    }
    if (run == NULL) {
        vv_hint(report->error, "check that `varve sync` runs and that the sources deliver; "
                               "varve_meta.runs has what each sync met");
        return;
    }
    g_autoptr(GString) advice = g_string_new(run->hint);
    if (run->file != NULL) {
        g_autofree char *quoted = vv_shell_word(run->file);
        g_string_append_printf(advice, "%s`varve sync --dismiss %s` gives the file up",
                               advice->len > 0 ? "\n" : "", quoted);
    }
    vv_hint(report->error, "for %s, %s\nvarve_meta.runs has the hints for any others",
            run->table != NULL ? run->table : run->source, advice->str);
}

VarveRows *vv_command_status(Varve *varve, const char *table, VvOptions options,
                             VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    /* A monitor that looks in the wrong place must not hear that all is well. */
    if (session->is_stand_in && varve->model_path == NULL) {
        vv_fail(error, VARVE_FAILURE, "there is no warehouse here, and no varve.yml");
        vv_hint(error, "run it where `varve sync` runs, or pass --model or --db");
        return NULL;
    }
    g_autoptr(GStringChunk) texts = g_string_chunk_new(TEXT_BYTES);
    const bool lists_each = vv_option_flag(options, VV_OPT_EACH);
    g_autoptr(GArray) runs = lists_each ? g_array_new(FALSE, FALSE, sizeof(VvRun))
                                        : vv_runs_standing(session->engine, texts, error);
    g_autoptr(VvDeliveryCache) deliveries = vv_delivery_cache_new(session->engine, lists_each);
    g_autoptr(VarveRows) rows = lists_each ? vv_delivery_rows_new() : new_rows();
    g_autoptr(GArray) lags = runs != NULL ? vv_lags_read(session->engine, error) : NULL;
    g_autoptr(VvSlots) slots = lags != NULL ? vv_slots_read(session, error) : NULL;
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    Report report = {.session = session,
                     .names = names,
                     .at = vv_option_text(options, VV_OPT_AT),
                     .runs = runs,
                     .lists_each = lists_each,
                     .deliveries = deliveries,
                     .rows = rows,
                     .lags = lags,
                     .slots = slots,
                     .error = error};
    if (slots == NULL || !add_rows(&report, table)) {
        return NULL;
    }
    if (report.troubled > 0) {
        vv_fail(error, VARVE_FAILURE, "%u table%s attention", report.troubled,
                report.troubled == 1 ? " needs" : "s need");
        give_advice(&report);
    }
    return g_steal_pointer(&rows);
}
