/* A delivery that comes from --query or the table's database source instead of files. */
#include "command/load/request.h"
#include "history/load/watermark.h"

VvOk vv_load_source_check(const VvTable *table, const char *const *files, VvOptions options,
                          VarveError *error) {
    bool has_query = vv_option(options, "query") != NULL;
    if (files != NULL && files[0] != NULL) {
        if (has_query) {
            vv_fail(error, VARVE_USAGE, "a delivery is either files or --query, not both");
            return vv_hint(error, "leave one of them out");
        }
        return true;
    }
    if (table->source.query == NULL && !has_query) {
        vv_fail(error, VARVE_USAGE, "no FILE is given, and %s has no source", table->name);
        return vv_hint(error, "name a file, or - for standard input, or set the table's `source` "
                              "in varve.yml");
    }
    if (vv_series_is_dated_by_files(options)) {
        vv_fail(error, VARVE_USAGE, "a query has no %s to take a time from",
                vv_option(options, "at"));
        return vv_hint(error, "leave --at out, or give the time itself");
    }
    return true;
}

VvOk vv_load_source(VvEngine *engine, const VvTable *applied, VvTable *table, VvDelivery delivery,
                    VvSettings *settings, VvLoadOutcome *outcome, VarveError *error) {
    if (delivery.query != NULL) {
        delivery.paths = (const char *const[]){"the query", NULL};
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
    const char *names[] = {extract->name, NULL};
    delivery.paths = names;
    delivery.extract = extract;
    delivery.read_from = from;
    delivery.source = delivery.source != NULL ? delivery.source : extract->label;
    return vv_load(engine, applied, table, &delivery, outcome, error);
}
