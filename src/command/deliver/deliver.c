#include "command/deliver/deliver.h"

#include <inttypes.h>

#include "history/imported/imported.h"
#include "history/store/store.h"
#include "history/undo/undo.h"
#include "model/contract/contract.h"
#include "model/settings/settings.h"
#include "publish/snapshots/snapshots.h"

static VvDelivery describe_delivery(const VvSession *session, const VvOrder *order) {
    VvOptions options = order->options;
    return (VvDelivery){
        .files = order->item->files,
        .opened = order->opened,
        .options = options,
        .at = order->item->at,
        .named_at = order->item->named_at,
        .at_is_from_file = vv_series_is_dated_by_files(options),
        .at_is_now =
            vv_options_first(options, VV_OPTION_LIST(VV_OPT_AT, VV_OPT_REPLACES)) == VV_NO_OPTION,
        .is_confirmed = vv_option_flag(options, VV_OPT_YES),
        .query = vv_option_text(options, VV_OPT_QUERY),
        .times = order->times,
        .sifted = order->sifted,
        .source = vv_option_text(options, VV_OPT_SOURCE),
        .entity = vv_option_text(options, VV_OPT_ENTITY),
        .number =
            order->position != NULL ? order->position : vv_option_text(options, VV_OPT_DELIVERY),
        .is_captured = order->position != NULL,
        .expected_rows = vv_option_integer(options, VV_OPT_EXPECT_ROWS, -1),
        .contract = vv_option_integer(options, VV_OPT_CONTRACT, 0),
        .is_one_of_many = order->written != NULL,
        .renews_cache = session->access == VV_WRITE,
        .only_counts = session->access == VV_REHEARSE && order->is_last,
    };
}

/* --replaces: gives the delivery that load's time, and its mode, contract and entity unless
 * the options name others. *entity holds the latter for the caller to free. */
static VvOk inherit_from_replaced(const VvSession *session, const char *name, VvDelivery *delivery,
                                  VvSettings *settings, char **entity, VarveError *error) {
    const int64_t replaced = vv_option_integer(delivery->options, VV_OPT_REPLACES, 0);
    if (replaced == 0) {
        return true;
    }
    const VvTable *table = vv_model_need_table(session->applied, name, error);
    VvUndoTarget undone;
    if (table == NULL || !vv_undo_find(session->engine, table, replaced, &undone, error)) {
        return false;
    }
    *entity = undone.entity;
    if (undone.was_import) {
        vv_fail(error, VARVE_USAGE,
                "load %" PRId64 " imported a whole history, which one delivery cannot replace",
                replaced);
        return vv_hint(error, "undo it, then import again");
    }
    delivery->at = undone.delivered_at;
    delivery->replaces = replaced;
    delivery->contract = delivery->contract != 0 ? delivery->contract : undone.contract;
    delivery->entity = delivery->entity != NULL ? delivery->entity : undone.entity;
    if (!vv_option_is_given(delivery->options, VV_OPT_MODE)) {
        settings->mode = undone.mode;
    }
    return true;
}

static GPtrArray *contract_terms(const VvSession *session, const char *name, int64_t version,
                                 VarveError *error) {
    g_autoptr(VvModel) contracts = vv_contracts_merge(session->applied, session->wanted, error);
    return contracts == NULL ? NULL : vv_contract_delivers(contracts, version, name, error);
}

/* A read from a watermark is a delta, unless the options say otherwise. */
static VvSettings *settings_of(const VvTable *table, VvOptions options, bool reads_source,
                               VarveError *error) {
    VvSettings *settings = vv_settings_override(&table->settings, options, error);
    if (settings != NULL && reads_source && table->source.watermark != NULL &&
        settings->mode == VV_FULL &&
        vv_options_first(options, VV_OPTION_LIST(VV_OPT_MODE, VV_OPT_REPLACES)) == VV_NO_OPTION) {
        settings->mode = VV_DELTA;
    }
    return settings;
}

/* Debezium's files and the changes in a database's log are streams of events. */
static VvOk take_events(const VvTable *table, const VvOrder *order, VvSettings *settings,
                        VarveError *error) {
    const bool unwraps = vv_settings_unwrap(settings) && order->item->files->len > 0;
    if (unwraps && ((const VvListedFile *)order->item->files->pdata[0])->frame != NULL) {
        vv_fail(error, VARVE_USAGE, "%s takes Debezium's events, and a frame holds plain rows",
                table->name);
        return vv_hint(error, "to load them as an extract, pass --envelope none");
    }
    if (unwraps && (table->key->len == 0 || vv_table_is_keyless(table))) {
        vv_fail(error, VARVE_USAGE, "%s has no key, which events need", table->name);
        return vv_hint(error, "give it the source table's primary key, with `key` (--key)");
    }
    if (unwraps) {
        g_ptr_array_add(settings->unchanged, g_strdup(VV_DEBEZIUM_PLACEHOLDER));
    }
    if (unwraps || (order->readout != NULL && order->readout->extract->has_events)) {
        vv_settings_take_events(settings);
    }
    return true;
}

static char *list_flags(const VvOrder *order) {
    if (order->derivation != NULL) {
        return g_strdup(order->derivation);
    }
    g_autofree char *given = vv_request_flags(order->options);
    GString *flags = g_string_new("");
    if (order->position != NULL) {
        vv_flags_append(flags, VV_CAPTURED_FLAG, "");
    }
    return g_string_free(g_string_append(flags, given), FALSE);
}

VvOk vv_deliver_read(const VvSession *session, const VvTable *table, VvOptions options,
                     VvOrigin origin, VvReadout *readout, VarveError *error) {
    g_autoptr(VvSettings) settings = settings_of(table, options, true, error);
    return settings != NULL &&
           vv_readout_take(session->engine, table, origin,
                           &(VvDelivery){.options = options, .settings = settings}, readout, error);
}

static VvOk load(const VvSession *session, VvTable *table, VvDelivery delivery,
                 const VvReadout *readout, VvLoadOutcome *outcome, VarveError *error) {
    g_auto(VvReadout) own = {0};
    const char *label = delivery.query != NULL ? "query" : NULL;
    if (delivery.query == NULL && delivery.files->len == 0) {
        if (readout == NULL &&
            !vv_readout_take(session->engine, table, (VvOrigin){0}, &delivery, &own, error)) {
            return false;
        }
        readout = readout != NULL ? readout : &own;
        delivery.extract = readout->extract;
        delivery.read_from = readout->from;
        label = vv_extract_label(readout->extract, table);
    }
    delivery.source = delivery.source != NULL ? delivery.source : label;
    return vv_load(session->engine, vv_model_table(session->applied, table->name), table, &delivery,
                   outcome, error);
}

/* What a load rewrites of a persisted view would stay as a light commit leaves it. */
static bool persists_any(const VvModel *model) {
    bool persists = false;
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        persists |= table->persists || vv_table_persists_vault(table);
    }
    for (guint i = 0; i < model->views->len; i++) {
        persists |= ((const VvView *)model->views->pdata[i])->persists;
    }
    return persists;
}

/* So would what other loads have written, which the engine may not have stored for good yet. */
static VvOk tune_commit(const VvSession *session, const VvOrder *order,
                        const VvLoadOutcome *outcome, VarveError *error) {
    return order->written != NULL || session->has_committed || persists_any(session->applied) ||
           vv_tuning_prepare_commit(&(VvSql){session->engine, NULL, error}, outcome->commit);
}

VvOk vv_deliver(VvSession *session, VvTable *table, const VvOrder *order, VvLoadOutcome *outcome,
                VarveError *error) {
    g_autoptr(VvTable) taken = table;
    VvDelivery delivery = describe_delivery(session, order);
    const bool reads_source = delivery.files->len == 0 && delivery.query == NULL;
    g_autoptr(VvSettings) settings =
        table != NULL ? settings_of(table, order->options, reads_source, error) : NULL;
    if (settings == NULL) {
        return false;
    }
    g_autofree char *flags = list_flags(order);
    g_autofree char *cache_path = vv_session_cache_path(session, table);
    const bool has_cache =
        !vv_option_flag(order->options, VV_OPT_NO_CACHE) && !delivery.is_captured;
    delivery.cache_path = has_cache ? cache_path : NULL;
    delivery.settings = settings;
    delivery.flags = flags;
    g_autofree char *entity = NULL;
    if (!inherit_from_replaced(session, table->name, &delivery, settings, &entity, error) ||
        !take_events(table, order, settings, error)) {
        return false;
    }
    g_autoptr(GPtrArray) delivers =
        delivery.contract != 0 ? contract_terms(session, table->name, delivery.contract, error)
                               : NULL;
    delivery.delivers = delivers;
    if ((delivery.contract != 0 && delivers == NULL) ||
        !load(session, table, delivery, order->readout, outcome, error)) {
        return false;
    }
    /* Only now is it known that this repeats no load, and so deletes something. */
    return outcome->is_repeat ||
           ((settings->mode != VV_OVERWRITE ||
             (vv_snapshots_allow_overwrite(session->engine, table, error) &&
              vv_imported_ids_forget(session->engine, table, error))) &&
            vv_finish_delivery(session, g_steal_pointer(&taken), outcome->table_changed,
                               order->written, error) &&
            tune_commit(session, order, outcome, error));
}
