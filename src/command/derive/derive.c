/* Delivers a query's results at the times of the arrears. */
#include <string.h>

#include "base/text.h"
#include "command/deliver/deliver.h"
#include "command/derive/private.h"
#include "history/migrate/migrate.h"
#include "model/lineage/lineage.h"
#include "publish/query/query.h"

/* Small results go as the batches of one load, which stages all their rows. Any other is a load by
 * itself, and is sifted; unless each statement is slow. Tests set VARVE_BATCHES. */
static guint times_per_load(const VvEngine *engine, const VvArrears *arrears) {
    enum { ROWS = 100000, FEWEST = 10, MOST = 50, ROWS_IN_LAKE = 10000000, MOST_IN_LAKE = 8 };
    const char *asked = g_getenv("VARVE_BATCHES");
    const int64_t rows = MAX(arrears->most_rows, 1);
    if (asked != NULL) {
        return (guint)CLAMP(g_ascii_strtoll(asked, NULL, 10), 1, MOST);
    }
    if (vv_engine_dialect(engine)->has_slow_statements) {
        return (guint)CLAMP(ROWS_IN_LAKE / rows, 1, MOST_IN_LAKE);
    }
    return ROWS / rows < FEWEST ? 1 : (guint)MIN(ROWS / rows, MOST);
}

/* The inputs' times are in UTC, whatever the table's zone. */
static GStrv options_for(const char *query, const GArray *times) {
    GStrv options = NULL;
    vv_options_set(&options, VV_OPT_QUERY, query);
    vv_options_set(&options, VV_OPT_SOURCE, "derived");
    vv_options_set(&options, VV_OPT_TIME_ZONE, "UTC");
    if (times->len > 1) {
        vv_options_set(&options, VV_OPT_BATCH_COLUMN, VV_BATCH_COLUMN);
    }
    return options;
}

/* Where the statement that failed is one that runs the query. Returns false. */
static bool blame_query(const VvSql *sql, const GArray *times) {
    VarveError *error = sql->error;
    const VvTimeText first = vv_time_text(g_array_index(times, VvTime, 0));
    const VvTimeText last = vv_time_text(g_array_index(times, VvTime, times->len - 1));
    if (!g_str_has_prefix(error->message, "in " VV_SQL_queried__evaluate ": ") &&
        !g_str_has_prefix(error->message, "in " VV_SQL_sift__rows ": ")) {
        return false;
    }
    vv_fail(error, error->status, "%s", strstr(error->message, ": ") + strlen(": "));
    return vv_query_blame(
        sql, error->status, "correct the input, or change the query and run `varve rebuild`",
        "its query fails at %s%s%s", first.text, times->len > 1 ? " or a time up to " : "",
        times->len > 1 ? last.text : "");
}

/* Takes `table`. */
static VvOk load(VvSession *session, VvTable *table, const VvArrears *arrears, const char *query,
                 VvOrder order, GArray *loads, VarveError *error) {
    enum { MANY_LOADS = 50 };
    g_autoptr(VvTable) taken = table;
    g_auto(GStrv) options = options_for(query, order.times);
    g_autoptr(GArray) series = vv_series_new();
    g_autofree char *flags = vv_derivation_encode(&arrears->derivation);
    order.options = (VvOptions)options;
    order.item = vv_series_append(series, g_array_index(order.times, VvTime, 0));
    order.derivation = flags;
    /* Of what many threads write, the engine holds more until the commit. */
    const bool is_frugal = order.sifted.unmatched != NULL && arrears->times->len > MANY_LOADS;
    VvLoadOutcome outcome = {0};
    const bool done =
        (!is_frugal || vv_tuning_use_one_thread(&(VvSql){session->engine, NULL, error}, true)) &&
        vv_deliver(session, g_steal_pointer(&taken), &order, &outcome, error);
    g_array_append_val(loads, outcome.load);
    const VvSql afterwards = {session->engine, NULL, done ? error : &(VarveError){0}};
    return (!is_frugal || vv_tuning_use_one_thread(&afterwards, false)) && done;
}

/* Takes `table`. */
static VvOk deliver(VvSession *session, VvTable *table, const VvResult *result,
                    const VvArrears *arrears, VvOrder order, GArray *loads) {
    g_autoptr(VvTable) taken = table;
    g_autofree char *query = vv_result_query(result, table, &arrears->derivation, order.times);
    const VvTable *applied = vv_model_table(session->applied, table->name);
    const VvTime first = g_array_index(order.times, VvTime, 0);
    const bool sifts = order.times->len == 1 && vv_result_may_sift(result, applied, table);
    const bool is_ready =
        query != NULL && (!sifts || vv_result_sift(result, applied, first, &query, &order.sifted));
    g_autofree char *unmatched = order.sifted.unmatched;
    return (is_ready && load(session, g_steal_pointer(&taken), arrears, query, order, loads,
                             result->sql.error)) ||
           blame_query(&result->sql, order.times);
}

VvOk vv_derive_deliver(VvSession *session, VvTable *table, const VvResult *result,
                       const VvArrears *arrears, GArray *loads, VvWritten *written) {
    g_autoptr(VvTable) first = table;
    g_autofree char *name = g_strdup(table->name);
    const GArray *all = arrears->times;
    const guint step = times_per_load(session->engine, arrears);
    bool done = all->len <= step || !vv_table_has_past(table) ||
                vv_arrears_supersede(session->engine, table, arrears, result->sql.error);
    for (guint i = 0; done && i < all->len; i += step) {
        if (all->len > step) {
            vv_series_progress(&session->varve->monitor, name, i, all->len);
        }
        g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(VvTime));
        g_array_append_vals(times, &g_array_index(all, VvTime, i), MIN(step, all->len - i));
        /* The first load may alter the table, and the last may have no batches. */
        if (i == step || times->len < step) {
            vv_engine_refill_work_tables(session->engine, times->len == step);
        }
        done = deliver(session,
                       i == 0 ? g_steal_pointer(&first)
                              : vv_table_copy(vv_model_table(session->applied, name)),
                       result, arrears, (VvOrder){.times = times, .written = written}, loads);
    }
    vv_engine_refill_work_tables(session->engine, false);
    vv_series_end(&session->varve->monitor);
    return done;
}

static bool hint_at_rebuild(const VvTable *table, VarveError *error) {
    g_autofree char *name = vv_shell_word(table->name);
    return vv_hint(error, "`varve rebuild %s` gives the table the query's columns", name);
}

static VvOk fit_columns(const VvSession *session, const VvResult *result, VvTable *table,
                        VarveError *error) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && vv_result_find(result, table, column) == NULL) {
            vv_fail(error, VARVE_USAGE, "its query no longer gives the column %s", column->name);
            return hint_at_rebuild(table, error);
        }
    }
    const VvTable *applied = vv_model_table(session->applied, table->name);
    if (vv_result_retype(result, table, false) &&
        !vv_storage_plan_retypes(session->engine, applied, table, error)) {
        return error->status == VARVE_USAGE && hint_at_rebuild(table, error);
    }
    return vv_result_declare_numbers(result, table);
}

static bool note_awaited(const VvSession *session, const VvTable *table, const VvTable *input) {
    vv_notify(&session->varve->monitor, VARVE_NOTE, NULL, "%s awaits the first load of %s",
              table->name, input->name);
    return true;
}

static void note_times(const VvSession *session, const VvTable *table, const VvArrears *arrears) {
    enum { MANY_TIMES = 5000 }; /* as an imported history may have */
    if (!table->by_day && arrears->times->len >= MANY_TIMES) {
        vv_notify(&session->varve->monitor, VARVE_NOTE,
                  "with `grain: day` it runs once for each day", "%s runs its query for %u times",
                  table->name, arrears->times->len);
    }
    if (!vv_table_has_past(table) && arrears->derivation.starts < arrears->fixed_to) {
        vv_notify(&session->varve->monitor, VARVE_NOTE, NULL,
                  "%s starts at %s, since an input was pruned up to then", table->name,
                  vv_time_text(arrears->fixed_to).text);
    }
}

/* Takes `table`. */
static VvOk work_off(VvSession *session, VvTable *table, const VvArrears *arrears, GArray *loads,
                     VarveError *error) {
    g_autoptr(VvTable) taken = table;
    g_autoptr(VvResult) result = NULL;
    const VvTable *awaited = NULL;
    if (arrears->timed != NULL && !table->by_day) {
        return vv_derived_refuse_row_times(arrears->timed, error);
    }
    if (!vv_derived_check_bound(session->engine, session->applied, table, &result, &awaited,
                                error)) {
        return false;
    }
    if (awaited != NULL) {
        return note_awaited(session, table, awaited);
    }
    note_times(session, table, arrears);
    g_auto(VvWritten) written = {0};
    const bool is_one_load = arrears->times->len <= times_per_load(session->engine, arrears);
    return fit_columns(session, result, table, error) &&
           vv_derive_deliver(session, g_steal_pointer(&taken), result, arrears, loads,
                             is_one_load ? NULL : &written) &&
           vv_written_follow(session, &written, error);
}

VvOk vv_derive(VvSession *session, const VvModel *names, VvTable *table, GArray *loads,
               VarveError *error) {
    g_autoptr(VvTable) taken = table;
    if (table == NULL || !vv_table_check(table, &table->settings, error)) {
        return false;
    }
    const bool is_new = !vv_table_has_past(table);
    if (is_new && !vv_derived_check_text(session->engine, names, table, error)) {
        return false;
    }
    const VvTable *unstored = vv_derived_unstored_input(names, session->applied, table);
    if (unstored != NULL) {
        return note_awaited(session, table, unstored);
    }
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(session->applied, table);
    g_autoptr(VvArrears) arrears =
        vv_arrears_find(session->engine, table, inputs, VV_ALL_NEWS, error);
    return arrears != NULL && (arrears->times->len == 0 ||
                               work_off(session, g_steal_pointer(&taken), arrears, loads, error));
}
