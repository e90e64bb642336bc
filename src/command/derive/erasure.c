/* Works a derived table out again without what its inputs have lost, and removes the old rows. */
#include "base/text.h"
#include "command/derive/private.h"
#include "history/erase/erase.h"
#include "model/lineage/lineage.h"

typedef struct {
    VvSession *session;
    const char *name;
    VvLog *log; /* before the erasure */
    VvArrears *arrears;
    VvResult *result;
    VarveError *error;
} Redoing;

static const VvTable *table_of(const Redoing *redoing) {
    return vv_model_table(redoing->session->applied, redoing->name);
}

/* Whether a cast in SQL gives each value as the load has stored it. */
static bool is_comparable(const Redoing *redoing) {
    const VvTable *table = table_of(redoing);
    bool is = true;
    for (guint i = 0; is && i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        const VvOutput *output = vv_result_find(redoing->result, table, column);
        is = column->stored == NULL ||
             (output != NULL && vv_name_equal(output->name, column->name) &&
              (vv_output_is_number_for(output, column) ||
               (output->given.type.kind == column->type.kind && column->type.kind != VARVE_JSON)));
    }
    return is;
}

static char *redo(void *context, int64_t load, VvTime at) {
    const Redoing *redoing = context;
    const VvLogEntry *entry = vv_log_find(redoing->log, load);
    VvDerivation derivation;
    if (entry == NULL || !vv_derivation_decode(entry, &derivation) || !is_comparable(redoing)) {
        return g_strdup("");
    }
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(VvTime));
    g_array_append_val(times, at);
    return vv_result_query(redoing->result, table_of(redoing), &derivation, times);
}

/* The definition stays as it is: what else has changed is left to the next sync. */
static VvOk work_out(Redoing *redoing, VvWritten *written) {
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(int64_t));
    VvSession *session = redoing->session;
    const VvTable *table = table_of(redoing);
    redoing->result =
        vv_result_bind(session->engine, session->applied, table->derived, redoing->error);
    if (redoing->result == NULL) {
        return false;
    }
    for (guint i = 0; i < redoing->result->outputs->len; i++) {
        VvOutput *output = vv_output(redoing->result, i);
        output->is_left_out = vv_table_column(table, output->name) == NULL;
    }
    return vv_derive_deliver(session, vv_table_copy(table), redoing->result, redoing->arrears,
                             loads, written);
}

/* Nothing blocks an erasure. A refusal leaves the transaction usable, unlike a failure. Its message
 * may quote what is being erased. */
static VvOk give_up(const Redoing *redoing) {
    VarveError *error = redoing->error;
    if (error->status == VARVE_FAILURE) {
        vv_error_prefix(error, "derived table %s", redoing->name);
        return vv_hint(error, "nothing was erased; if the query is at fault, change it and run "
                              "`varve rebuild`, or `varve drop` the table, and erase again");
    }
    vv_notify(&redoing->session->varve->monitor, VARVE_WARNING,
              "`varve sync` tells why; once that is mended, it works the history out anew, with "
              "new row ids",
              "%s cannot be worked out without what is erased, so it is emptied", redoing->name);
    vv_error_clear(error);
    return true;
}

/* The latest prune of any table that it follows from. The tables between pass on what they keep. */
static VvTime last_prune_upstream(const VvModel *model, const VvTable *table) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    VvTime last = VV_NO_TIME;
    vv_ignore(vv_lineage_add(model, table, order, &(VarveError){0})); /* it has had a load */
    for (guint i = 0; i < order->len; i++) {
        g_autoptr(GPtrArray) inputs = vv_lineage_inputs(model, order->pdata[i]);
        for (guint j = 0; order->pdata[i] != table && j < inputs->len; j++) {
            const VvHorizon *horizon = &((const VvTable *)inputs->pdata[j])->horizon;
            last = horizon->pruned_by != 0 ? MAX(last, horizon->pruned_to) : last;
        }
    }
    return last;
}

/* The time before which its versions may go on holding what is erased, or VV_NO_TIME. */
static VvTime find_kept_to(const Redoing *redoing) {
    const VvArrears *arrears = redoing->arrears;
    const VvTime kept_to =
        MAX(arrears->fixed_to, last_prune_upstream(redoing->session->applied, table_of(redoing)));
    const bool is_before = arrears->erased_from != VV_NO_TIME && arrears->erased_from < kept_to;
    return is_before || arrears->is_undated ? kept_to : VV_NO_TIME;
}

static VvOk warn_of_kept(const Redoing *redoing, VvTime kept_to) {
    int64_t kept = 0;
    if (!vv_traces_count_fixed(redoing->session->engine, table_of(redoing), kept_to, &kept,
                               redoing->error)) {
        return false;
    }
    if (kept > 0) {
        const VvTimeText time = vv_time_text(kept_to);
        g_autofree char *name = vv_shell_word(redoing->name);
        g_autofree char *hint = g_strdup_printf("if they hold some of it, `varve erase %s` takes a "
                                                "key or a --column of that table, and "
                                                "`varve prune %s --before \"%sZ\"` takes all but "
                                                "their keys",
                                                name, name, time.text);
        vv_notify(&redoing->session->varve->monitor, VARVE_WARNING, hint,
                  "%s keeps %s from before %s, which cannot be worked out without what is erased",
                  redoing->name, vv_count(kept, "version").text, time.text);
    }
    return true;
}

static VvOk tell(const Redoing *redoing, const VvTraces *traces, VvTime kept_to) {
    VvMonitor *monitor = &redoing->session->varve->monitor;
    const VvTimeText fixed_to = vv_time_text(redoing->arrears->fixed_to);
    if (traces->takes_all) {
        return true;
    }
    vv_notify(monitor, VARVE_NOTE, NULL, "%s is worked out again for %s, which changes %s",
              redoing->name, vv_count(redoing->arrears->times->len, "time").text,
              vv_count(traces->keys, "key").text);
    if (traces->lost > 0) {
        vv_notify(monitor, VARVE_WARNING, NULL,
                  "in %s those keys lose %s from before %s, which a prune has fixed", redoing->name,
                  vv_count(traces->lost, "version").text, fixed_to.text);
    }
    return kept_to == VV_NO_TIME || warn_of_kept(redoing, kept_to);
}

static VvOk redo_table(Redoing *redoing, bool is_of_keys, GArray *loads, VvWritten *written) {
    const VvArrears *arrears = redoing->arrears;
    const bool is_worked_out = work_out(redoing, written);
    if (!is_worked_out && !give_up(redoing)) {
        return false;
    }
    const VvTime kept_to = find_kept_to(redoing);
    VvDerivation derivation = arrears->derivation;
    derivation.known = is_worked_out ? derivation.known : 0;
    g_autofree char *flags = vv_derivation_encode_erasure(&derivation, kept_to);
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(redoing->session->applied, table_of(redoing));
    const bool reaches_back =
        arrears->erased_from != VV_NO_TIME && arrears->erased_from < arrears->fixed_to;
    VvTraces traces = {.table = table_of(redoing),
                       .inputs = inputs,
                       .since = redoing->log->next_load - 1,
                       .fixed_to = reaches_back && is_of_keys ? arrears->fixed_to : VV_NO_TIME,
                       .takes_all = !is_worked_out,
                       .flags = flags,
                       .redo = redo,
                       .context = redoing};
    if (!vv_erase_traces(redoing->session->engine, &traces, redoing->error)) {
        return false;
    }
    g_array_append_val(loads, traces.load);
    return tell(redoing, &traces, kept_to);
}

VvOk vv_derive_after_erasure(VvSession *session, const char *name, bool is_of_keys, GArray *loads,
                             VvWritten *written, VarveError *error) {
    const VvTable *table = vv_model_table(session->applied, name);
    g_autoptr(GPtrArray) inputs = vv_lineage_inputs(session->applied, table);
    g_autoptr(VvArrears) arrears =
        vv_arrears_find(session->engine, table, inputs, VV_ONLY_ERASURES, error);
    g_autoptr(VvLog) log = arrears != NULL ? vv_log_read(session->engine, name, error) : NULL;
    if (log == NULL || !arrears->has_erasures) {
        return log != NULL;
    }
    Redoing redoing = {session, name, log, arrears, NULL, error};
    const bool done = redo_table(&redoing, is_of_keys, loads, written);
    vv_result_free(redoing.result);
    return done;
}
