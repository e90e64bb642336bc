/* What the options of a load ask for, and whether the table and the files allow it. */
#include "command/load/request.h"

#include "base/text.h"
#include "history/load/load.h"
#include "history/log/log.h"

static VvOk check_overwrite(const Varve *varve, const VvTable *table, VvOptions options,
                            VarveError *error) {
    const VvTable *wanted = vv_model_table(varve->wanted, table->name);
    if ((wanted != NULL && wanted->settings.mode == VV_OVERWRITE) ||
        vv_option_flag(options, VV_OPT_YES) || vv_option_flag(options, VV_OPT_DRY_RUN)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "an overwrite deletes the history of %s and cannot be undone",
            table->name);
    return vv_hint(error, "pass --yes to go ahead, or use --mode reload, which keeps the history");
}

static VvOk check_entity(const VvTable *table, VvOptions options, VarveError *error) {
    if (!vv_option_is_given(options, VV_OPT_ENTITY) || table->entity_column != NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--entity needs a column to fill, and %s has none", table->name);
    return vv_hint(error, "set entity_column for the table in varve.yml");
}

static VvOk check_replacement(VvOptions options, VarveError *error) {
    if (!vv_option_is_given(options, VV_OPT_REPLACES) || !vv_option_is_given(options, VV_OPT_AT)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--replaces loads at the time of the load that it replaces");
    return vv_hint(error, "leave --at out; for another time, undo the load and load again");
}

static VvOk check_input(const VvTable *table, const char *const *files, VvOptions options,
                        VarveError *error) {
    const bool has_files = files != NULL && files[0] != NULL;
    const bool has_query = vv_option_is_given(options, VV_OPT_QUERY);
    if (has_files && has_query) {
        vv_fail(error, VARVE_USAGE, "a delivery is either files or --query, not both");
        return vv_hint(error, "leave one of them out");
    }
    if (!has_files && !has_query && !vv_table_need_source(table, error)) {
        return false;
    }
    if (!has_files && vv_series_is_dated_by_files(options)) {
        vv_fail(error, VARVE_USAGE, "a query has no %s to take a time from",
                vv_option_text(options, VV_OPT_AT));
        return vv_hint(error, "leave --at out, or give the time itself");
    }
    return true;
}

VvOk vv_request_check(const Varve *varve, const VvTable *table, const VvSettings *settings,
                      const char *const *files, VvOptions options, VarveError *error) {
    g_autoptr(VvFileLayout) reading = vv_file_layout_new((VvOptions)settings->read, error);
    return reading != NULL && vv_table_check(table, settings, error) &&
           check_entity(table, options, error) && check_replacement(options, error) &&
           (settings->mode != VV_OVERWRITE || check_overwrite(varve, table, options, error)) &&
           check_input(table, files, options, error);
}

/* These choose the delivery's table or time, or only guard it. Mode, entity, contract and
 * delivery are compared by themselves, and a query by its result. */
static const VvOption NEUTRAL[] = {
    VV_OPT_REPLACES,   VV_OPT_ENTITY,   VV_OPT_KEY,   VV_OPT_AT,          VV_OPT_YES,
    VV_OPT_KEEP_GOING, VV_OPT_DRY_RUN,  VV_OPT_MODE,  VV_OPT_EXPECT_ROWS, VV_OPT_MAX_DELETES,
    VV_OPT_CONTRACT,   VV_OPT_DELIVERY, VV_OPT_QUERY, VV_OPT_NO_CACHE,    VV_OPT_MAX_CHANGES,
    VV_OPT_MAX_ADDS,   VV_OPT_DISMISS,  VV_NO_OPTION};

char *vv_request_flags(VvOptions options) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (VvOptions pair = options; pair != NULL && pair[0] != NULL; pair += 2) {
        if (vv_option_find(NEUTRAL, pair[0]) == VV_NO_OPTION) {
            g_ptr_array_add(names, (char *)pair[0]);
        }
    }
    vv_strings_sort(names);
    GString *flags = g_string_new("");
    for (guint i = 0; i < names->len; i++) {
        const VvOption option = vv_option_find(vv_load_options, names->pdata[i]);
        vv_flags_append(flags, names->pdata[i], vv_option_text(options, option));
    }
    return g_string_free(flags, FALSE);
}

VvOk vv_load_source(VvEngine *engine, const VvTable *applied, VvTable *table, VvDelivery delivery,
                    VvSettings *settings, VvLoadOutcome *outcome, VarveError *error) {
    if (delivery.query != NULL) {
        delivery.source = delivery.source != NULL ? delivery.source : "query";
        return vv_load(engine, applied, table, &delivery, outcome, error);
    }
    if (table->source.watermark != NULL && settings->mode == VV_FULL && !delivery.mode_is_given &&
        delivery.replaces == 0) {
        settings->mode = VV_DELTA;
    }
    g_autofree char *from = NULL;
    g_autoptr(VvExtract) extract = vv_watermark_extract(engine, table, &delivery, &from, error);
    if (extract == NULL) {
        return false;
    }
    delivery.extract = extract;
    delivery.read_from = from;
    delivery.source = delivery.source != NULL ? delivery.source : extract->label;
    return vv_load(engine, applied, table, &delivery, outcome, error);
}
