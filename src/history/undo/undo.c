#include "history/undo/undo.h"

#include <inttypes.h>
#include <string.h>

#include "history/derived/derived.h"
#include "history/fill/fill.h"
#include "history/restate/restate.h"
#include "history/store/store.h"
#include "history/window/window.h"
#include "read/columns/columns.h"

static const char *way_back(const VvLogEntry *entry) {
    if (vv_entry_is(entry, "undo")) {
        return "load the data again instead, with --at and its time";
    }
    if (vv_entry_is(entry, "rename")) {
        return "`varve rename` gives the table its old name again";
    }
    return vv_entry_is(entry, "erase") || vv_entry_is(entry, "lift")
               ? "`varve erase` erases a key, and with --lift lets later loads bring it back"
               : "what it deleted is only in a copy that was made before it";
}

static VvOk check_standing(const VvLog *log, const VvLogEntry *target, VarveError *error) {
    if (!vv_entry_is_delivery(target)) {
        vv_fail(error, VARVE_USAGE, "load %" PRId64 " is %s %s, which cannot be undone",
                target->load, strchr("aeiou", target->mode[0]) != NULL ? "an" : "a", target->mode);
        return vv_hint(error, "%s", way_back(target));
    }
    if (target->undone_by != 0) {
        vv_fail(error, VARVE_USAGE, "load %" PRId64 " was already undone by load %" PRId64,
                target->load, target->undone_by);
        return vv_hint(error, "`varve log` shows which loads stand");
    }
    if (vv_entry_is_captured(target)) {
        vv_fail(error, VARVE_REFUSED,
                "load %" PRId64 " cannot be undone: it came from the source's log, which tells "
                "each change only once",
                target->load);
        return vv_hint(error, "mend the rows in the source, and the next sync brings that; "
                              "`varve erase` and `varve prune` remove values from the history");
    }
    if (vv_derivation_decode(target, &(VvDerivation){0})) {
        vv_fail(error, VARVE_REFUSED,
                "load %" PRId64 " cannot be undone: it is from when the table was derived",
                target->load);
        return vv_hint(error, "load the right rows for its time, with --at TIME");
    }
    if (target->load <= log->last_overwrite) {
        vv_fail(error, VARVE_REFUSED,
                "load %" PRId64 " cannot be undone: the overwrite in load %" PRId64
                " deleted the history before it",
                target->load, log->last_overwrite);
        return vv_hint(error, "load the right data with --mode overwrite --yes");
    }
    return true;
}

static const VvLogEntry *find_target(const VvLog *log, const VvTable *table, int64_t number,
                                     VarveError *error) {
    const VvLogEntry *target = number == 0 ? vv_log_latest_standing(log) : vv_log_find(log, number);
    if (target != NULL) {
        return check_standing(log, target, error) ? target : NULL;
    }
    if (number == 0) {
        vv_fail(error, VARVE_USAGE, "no load of %s stands", table->name);
    } else {
        vv_fail(error, VARVE_USAGE, "%s has no load %" PRId64, table->name, number);
    }
    vv_hint(error, "`varve log` lists the loads");
    return NULL;
}

/* Why only the latest load can go, or NULL if `target` can go by itself. */
static const char *reason_for_order(const VvLog *log, const VvTable *table,
                                    const VvLogEntry *target) {
    if (vv_entry_is(target, "import")) {
        return "it is the import that they build on";
    }
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *other = vv_log_entry(log, i);
        if (!vv_entry_stands(log, other)) {
            continue;
        }
        if (other->has_row_times || table->settings.time_column != NULL) {
            return "the table has a time_column or events";
        }
        if (vv_entry_is(other, "reload") && other->load > target->load) {
            return "a reload follows it";
        }
    }
    return NULL;
}

static VvOk check_horizon(const VvTable *table, const VvLogEntry *target, VarveError *error) {
    if (target->load < table->horizon.rekeyed_by) {
        vv_fail(error, VARVE_REFUSED,
                "load %" PRId64 " cannot be undone: the rebuild in load %" PRId64
                " has since changed how rows are keyed",
                target->load, table->horizon.rekeyed_by);
        return vv_hint(error, "load the right rows for %s or a later time",
                       vv_time_text(table->horizon.rekeyed_to).text);
    }
    g_autofree char *speaker = g_strdup_printf("load %" PRId64, target->load);
    return vv_horizon_check_statement(table, speaker, target->earliest_at, error);
}

static VvOk check_order(const VvLog *log, const VvTable *table, const VvLogEntry *target,
                        VarveError *error) {
    if (!check_horizon(table, target, error)) {
        return false;
    }
    const char *reason =
        target == vv_log_latest_standing(log) ? NULL : reason_for_order(log, table, target);
    if (reason == NULL) {
        return true;
    }
    if (vv_entry_is_captured(vv_log_latest_standing(log))) {
        vv_fail(error, VARVE_REFUSED,
                "load %" PRId64 " cannot be undone: loads from the source's log follow it",
                target->load);
        return vv_hint(error, "load the right rows for its time, with --at TIME");
    }
    g_autofree char *loads = vv_log_list_standing(log, target->load);
    vv_fail(error, VARVE_REFUSED, "load %" PRId64 " cannot be undone before the later loads: %s",
            target->load, reason);
    return vv_hint(
        error,
        "undo loads %s in that order, then load those that you want to keep again with --at TIME",
        loads);
}

static VvOk reinstate(const VvSql *sql, const VvLogEntry *target) {
    const VvArgument known_at = VV_INT("known_at", target->load - 1);
    int64_t earlier = 0;
    return vv_sql_make(sql, SQL(undo, earlier, known_at), &earlier) &&
           vv_sql_run(sql, SQL(undo, retire_later, known_at)) &&
           (earlier == 0 || vv_sql_run(sql, SQL(undo, reinstate)));
}

/* Only `apply` pins versions that an undo could join, so most tables have nothing to do here. */
static VvOk unpin(const VvSql *sql, const VvTable *table, const GArray *revisions,
                  const VvLogEntry *target) {
    const guint place = vv_revisions_find(revisions, target);
    if (place + 1 == revisions->len) {
        return true;
    }
    const VvTable *then = vv_revision_table(revisions, place);
    vv_scope_list(sql->scope, "tracked_then");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        const VvColumn *old = vv_columns_find_number(then->columns, column->number);
        if (column->stored != NULL &&
            (old != NULL ? vv_table_on_change(then, old) : vv_table_on_change(table, column)) ==
                VV_ON_VERSION) {
            vv_scope_add_column(sql->scope, "tracked_then", sql->engine, table, column);
        }
    }
    return vv_sql_run(sql, SQL(undo, unpin, VV_FLAG("tracked_source", then->tracks_source),
                               VV_FLAG("tracked_contract", then->tracks_contract)));
}

/* Whether every boundary in the history lies at the time of a delivery. */
static bool has_plain_past(const VvTable *table, const VvLog *log) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_entry_stands(log, entry) && (entry->has_row_times || vv_entry_is(entry, "import"))) {
            return false;
        }
    }
    return table->horizon.rewritten_by == 0;
}

/* Without the first delivery, nearly every version just begins with the second. A restatement would
 * come to the same, in many times as long, and so gets only the other keys. */
static VvOk begin_with_successor(const VvSql *sql, const VvLogEntry *target, VvLogEntry *entry) {
    g_autoptr(VarveRows) next = vv_sql_all(sql, SQL(undo, successor));
    if (!vv_rows_next(next, sql->error)) {
        return vv_rows_ok(next);
    }
    const VvArgument next_at = VV_TIME("next_at", vv_rows_time(next, 1));
    int64_t moved = 0;
    int64_t keys = 0;
    const bool done =
        vv_sql_run_counted(
            sql, SQL(undo, retire_outlasting, VV_TIME("withdrawn_at", target->stated_at), next_at),
            &moved) &&
        vv_tuning_join_as_written(sql, true) &&
        vv_sql_run(sql, SQL(undo, begin_later, next_at, VV_INT("successor", vv_rows_int(next, 0)),
                            VV_TIME("next_delivered_at", vv_rows_time(next, 2)),
                            VV_INT("last_row_id", entry->last_row_id))) &&
        vv_tuning_join_as_written(sql, false) && vv_sql_int(sql, SQL(coverage, last_key_id), &keys);
    entry->last_row_id += moved > 0 ? keys : 0;
    return done;
}

static VvOk restate_without(const VvSql *sql, const VvTable *table, const VvLog *log,
                            const VvLogEntry *target, VvLogEntry *entry) {
    int64_t statements = 0;
    g_autofree char *all_keys =
        vv_sql_render(sql, SQL(undo, all_keys, VV_TIME("earliest_at", target->earliest_at)));
    return all_keys != NULL &&
           vv_sql_make(sql, SQL(undo, heirs, VV_SQL("affected", all_keys)), NULL) &&
           vv_sql_make(sql, SQL(undo, statements), &statements) &&
           (statements == 0 || vv_restate(sql, table, log, entry, target->earliest_at, statements));
}

/* What an undo cannot take back once other loads have built on the withdrawn one. */
typedef struct {
    VvMonitor *monitor;
    const VvTable *table; /* the definition that `withdrawn` left */
    const VvLog *log;     /* with it undone */
    const VvLogEntry *withdrawn;
} Traces;

/* The first load after the withdrawn one that has a say and brought the column, or 0. */
static int64_t find_follower(const Traces *traces, const VvColumn *column) {
    for (guint i = 0; i < traces->log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(traces->log, i);
        if (entry->load > traces->withdrawn->load && vv_entry_has_say(entry) &&
            vv_entry_brought(entry, column->number)) {
            return entry->load;
        }
    }
    return 0;
}

/* Warns if `first`, the first load that built on the withdrawn one, is not 0. */
G_GNUC_PRINTF(3, 4)
static void warn_from(const Traces *traces, int64_t first, const char *format, ...) {
    if (first == 0) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *loads = vv_log_list_standing(traces->log, first);
    g_autofree char *hint = g_strdup_printf("to be rid of that, also undo %s and any replacement, "
                                            "and then load each again with --at TIME",
                                            loads);
    vv_notify(traces->monitor, VARVE_WARNING, hint, "%s", message);
}

static void warn_of_values(const Traces *traces, const GArray *revisions) {
    bool are_all_retired = true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < traces->table->columns->len; i++) {
        const VvColumn *column = traces->table->columns->pdata[i];
        if (column->stored != NULL && column->since_load > 0 &&
            vv_revisions_left_untracked(revisions, traces->withdrawn, column)) {
            g_ptr_array_add(names, column->name);
            are_all_retired = are_all_retired && column->retired;
        }
    }
    if (names->len > 0) {
        g_autofree char *list = vv_list_names(names);
        vv_notify(
            traces->monitor, VARVE_WARNING,
            are_all_retired
                ? "no load changes a retired column; to replace its values, first take back "
                  "`retired`"
                : "the next delivery replaces an `overwrite` value; to replace an `ignore` value, "
                  "load the right row with --mode delta, at the time when its version began",
            "the untracked %s %s may keep values of load %" PRId64,
            names->len == 1 ? "column" : "columns", list, traces->withdrawn->load);
    }
}

static void warn_of_column(const Traces *traces, const VvColumn *column) {
    const VvLogEntry *withdrawn = traces->withdrawn;
    const bool is_inferred = column->since_load == withdrawn->load && !column->type_is_declared &&
                             column->type.kind != VARVE_TEXT;
    const int64_t follower = is_inferred ? find_follower(traces, column) : 0;
    warn_from(traces, follower,
              "column %s keeps the type %s that load %" PRId64 " gave it, since load %" PRId64
              " was converted to it",
              column->name, vv_type_text(column->type).text, withdrawn->load, follower);
    const int64_t misled = vv_inferences_find_misled(traces->table, column, traces->log, withdrawn);
    warn_from(traces, misled,
              "load %" PRId64 " read the ambiguous values of column %s as load %" PRId64
              " had spelled them",
              misled, column->name, withdrawn->load);
}

static void warn_of_traces(const Traces *traces, const GArray *revisions) {
    warn_of_values(traces, revisions);
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        const int64_t misled = vv_steering_find_misled(traces->log, traces->withdrawn, role);
        warn_from(traces, misled,
                  "load %" PRId64 " was steered by the %s that load %" PRId64 " had set", misled,
                  vv_role_title(role), traces->withdrawn->load);
    }
    for (guint i = 0; i < traces->table->columns->len; i++) {
        warn_of_column(traces, traces->table->columns->pdata[i]);
    }
}

static VvLogEntry undo_entry(const VvLog *log, const VvLogEntry *target) {
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "undo";
    entry.undoes = target->load;
    entry.source = target->source;
    entry.entity = target->entity;
    entry.delivered_at = target->delivered_at;
    entry.stated_at = target->stated_at;
    return entry;
}

static VvMode mode_of(const VvLogEntry *entry) {
    return vv_entry_is(entry, "overwrite") ? VV_FULL : vv_entry_mode(entry);
}

/* What later loads made of its rows would now have been made otherwise. A replacement may put that
 * right, so it compares for itself. */
static VvOk check_followers(const VvSql *sql, const VvTable *table, const VvLog *log,
                            const VvLogEntry *target, bool has_windows, bool is_replaced) {
    g_autofree char *subject = g_strdup_printf("the undo of load %" PRId64, target->load);
    const VvLateWrite write = {target, target->earliest_at, NULL, subject};
    return vv_windows_check_order(sql, table, log, write) &&
           (is_replaced || (vv_fills_check(sql, table, log, subject, target->earliest_at) &&
                            (!has_windows || vv_windows_check(sql, log, subject, log->next_load))));
}

VvOk vv_undo_find(VvEngine *engine, const VvTable *table, int64_t number, VvUndoTarget *found,
                  VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
    const VvLogEntry *target = log == NULL ? NULL : find_target(log, table, number, error);
    if (target == NULL || !check_order(log, table, target, error)) {
        return false;
    }
    *found =
        (VvUndoTarget){target->load,     target->delivered_at,          mode_of(target),
                       target->contract, vv_entry_is(target, "import"), g_strdup(target->entity)};
    return true;
}

VvOk vv_undo(VvEngine *engine, const VvTable *applied, const VvTable *table, int64_t number,
             bool is_replaced, int64_t *undo, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
    const VvLogEntry *target = log == NULL ? NULL : find_target(log, table, number, error);
    if (target == NULL || !check_order(log, applied, target, error)) {
        return false;
    }
    VvLogEntry entry = undo_entry(log, target);
    const bool is_exact = vv_log_undo_is_exact(log, target, entry.load);
    g_autoptr(GArray) revisions = is_exact ? NULL : vv_revisions_read(engine, table->name, error);
    if (!is_exact && revisions == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    vv_scope_int(scope, "load", entry.load);
    vv_scope_int(scope, "withdrawn", target->load);
    /* Until then, a load with row times is the latest when it goes, and its undo is exact. */
    vv_scope_flag(scope, "has_row_times", table->horizon.rewritten_by != 0);
    const VvSql sql = {engine, scope, error};
    const bool has_windows = vv_windows_bind(&sql, table, log, target, target->earliest_at - 1);
    bool done =
        vv_tuning_fit_threads(&sql, table->columns->len) &&
        vv_tuning_expect(&sql, entry.last_row_id) && vv_sql_run(&sql, SQL(undo, mark)) &&
        (is_exact
             ? reinstate(&sql, target)
             : unpin(&sql, table, revisions, target) &&
                   (!has_plain_past(table, log) || begin_with_successor(&sql, target, &entry)) &&
                   restate_without(&sql, table, log, target, &entry)) &&
        (is_exact || check_followers(&sql, table, log, target, has_windows, is_replaced)) &&
        vv_log_count_changes(&sql, &entry) &&
        vv_tuning_finish(&sql, entry.counts.added + entry.counts.changed + entry.counts.removed,
                         entry.last_row_id) &&
        vv_log_append(&sql, &entry);
    *undo = entry.load;
    if (done && !is_exact) {
        vv_log_foresee_undo(log, target->load);
        if (vv_log_latest_standing(log) != NULL) {
            warn_of_traces(&(Traces){vv_engine_monitor(engine), applied, log, target}, revisions);
        }
    }
    return done;
}
