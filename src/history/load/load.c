/* Opens a delivery, and decides which files and roles it is loaded with. */
#include "history/load/load.h"

#include "history/load/state.h"
#include "history/log/log.h"
#include "history/series/series.h"

static char *name_for_messages(const VvLoad *load) {
    if (load->files == NULL) {
        return g_strdup(vv_input_part(load->input, 0)->source->name);
    }
    const char *path = ((const VvFile *)load->files->pdata[0])->listed.path;
    const char *first = g_str_equal(path, "-") ? "standard input" : path;
    const guint more = load->files->len - 1;
    return more == 0 ? g_strdup(first) : g_strdup_printf("%s and %u more", first, more);
}

static VvOk open_input(VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    VvEngine *engine = load->sql.engine;
    VarveError *error = load->sql.error;
    VvForeknowledge known = {.table = load->table,
                             .read = (VvOptions)load->settings->read,
                             .unchanged = load->settings->unchanged};
    if (delivery->query != NULL &&
        (load->queried = vv_queried_run(engine, delivery->query, known.read,
                                        !vv_load_is_derived(load), error)) == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) known_rows =
        vv_log_rows_paths(load->log, delivery->entity, &known.rows_load);
    known.known_rows = known_rows;
    if (delivery->at_is_from_file &&
        g_strcmp0(vv_option_text(delivery->options, VV_OPT_AT), "name") == 0 &&
        load->settings->batch_column == NULL && !vv_settings_have_row_times(load->settings)) {
        known.dating_column = vv_files_dating_column(load->files, delivery->named_at);
    }
    const VvExtract *extract = load->queried != NULL ? load->queried->extract : delivery->extract;
    load->input = extract != NULL ? vv_input_open_extract(engine, extract, &known, error)
                                  : vv_input_open_files(engine, load->files, &known, error);
    return load->input != NULL;
}

/* Takes the delivery from its open files, or from its query. */
static VvOk deliver(VvLoad *load, const VvTable *applied) {
    const VvDelivery *delivery = load->delivery;
    g_autoptr(VvSettings) settings = vv_settings_copy(delivery->settings);
    g_autoptr(GTimeZone) zone = vv_zone_new(settings->time_zone);
    load->settings = settings;
    load->zone = zone;
    load->is_full = vv_mode_is_full(settings->mode);
    bool done = open_input(load);
    g_autofree char *name = done ? name_for_messages(load) : NULL;
    load->name = name;
    if (done && !settings->has_events && !delivery->is_captured) {
        load->recalled_roles =
            vv_steering_recall(settings, delivery->options, load->table, load->log, load->input,
                               name, vv_engine_monitor(load->sql.engine));
    }
    done = done && vv_load_run(load, applied);
    g_clear_pointer(&load->input, vv_input_close);
    g_clear_pointer(&load->queried, vv_queried_free);
    return done;
}

/* A series leaves out the files that it knows, and adds the standing parts to a new one. */
static VvOk deliver_in_series(VvLoad *load, const VvTable *applied) {
    VvDelivery delivery = *load->delivery;
    VvSeriesChoice choice;
    if (!vv_series_choose(&(VvSeriesTime){load->sql.engine, load->table, load->log, &delivery,
                                          load->files, load->sql.error},
                          &choice)) {
        return false;
    }
    if (choice.repeated != NULL) {
        const bool is_followed =
            choice.joined != NULL && choice.joined->load > choice.repeated->load;
        *load->outcome =
            (VvLoadOutcome){.load = choice.repeated->load,
                            .is_repeat = true,
                            .was_undone = choice.repeated->undone_by != 0,
                            .was_corrected = is_followed && load->table->partition->len == 0};
        return true;
    }
    delivery.at = choice.joined != NULL ? choice.joined->delivered_at : delivery.at;
    const VvDelivery *given = load->delivery;
    load->delivery = &delivery;
    load->displaced = choice.displaced;
    const bool done = deliver(load, applied);
    load->delivery = given;
    return done;
}

static VvOk deliver_files(VvLoad *load, const VvTable *applied) {
    const VvDelivery *delivery = load->delivery;
    g_autoptr(GPtrArray) files =
        delivery->opened != NULL
            ? g_ptr_array_ref(delivery->opened)
            : vv_files_open(delivery->files, (VvOptions)delivery->settings->read,
                            vv_engine_monitor(load->sql.engine), load->sql.error);
    load->files = files;
    const bool may_be_known = delivery->at_is_from_file && delivery->replaces == 0;
    return files != NULL && (may_be_known ? deliver_in_series : deliver)(load, applied);
}

VvOk vv_load(VvEngine *engine, const VvTable *applied, VvTable *table, const VvDelivery *delivery,
             VvLoadOutcome *outcome, VarveError *error) {
    *outcome = (VvLoadOutcome){0};
    if (delivery->replaces != 0 && !vv_engine_take_turn(engine, error)) {
        return false;
    }
    VvLoad load = {
        .sql = {engine, NULL, error},
        .table = table,
        .delivery = delivery,
        .outcome = outcome,
        .log = vv_log_read_as(engine, table->name, delivery->is_captured, error),
    };
    if (load.log == NULL) {
        return false;
    }
    vv_log_foresee_undo(load.log, delivery->replaces);
    const bool done = delivery->query == NULL && delivery->extract == NULL
                          ? deliver_files(&load, applied)
                          : deliver(&load, applied);
    vv_log_free(load.log);
    return done;
}
