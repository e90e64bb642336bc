/* varve_import: one transaction that adopts another tool's history. */
#include "history/import/import.h"

#include "base/text.h"
#include "command/adopt.h"
#include "command/load/request.h"
#include "command/report.h"
#include "read/input.h"

static VvOk check_option_names(VvOptions options, VarveError *error) {
    static const char *const OWN[] = {"style",  "key",       "overlaps", "mode",
                                      "source", "time-zone", "dry-run",  NULL};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)OWN);
    g_strv_builder_addv(builder, (const char **)vv_input_flags());
    g_auto(GStrv) known = g_strv_builder_end(builder);
    return vv_options_check(options, (const char *const *)known, error);
}

static VvOk check_choice(VvOptions options, const char *name, const char *one, const char *other,
                         VarveError *error) {
    const char *value = vv_option(options, name);
    if (value == NULL || g_str_equal(value, one) || g_str_equal(value, other)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(value, -1);
    vv_fail(error, VARVE_USAGE, "--%s cannot be %s", name, shown);
    return vv_hint(error, "write %s or %s", one, other);
}

static VvOk check_request(VvOptions options, VarveError *error) {
    if (!check_option_names(options, error)) {
        return false;
    }
    if (vv_option(options, "style") == NULL) {
        vv_fail(error, VARVE_USAGE, "an import needs to know which tool kept the history");
        return vv_hint(error, "pass --style yres, wherescape, vault, bragi or dbt");
    }
    return check_choice(options, "overlaps", "refuse", "trim", error) &&
           check_choice(options, "mode", "full", "delta", error);
}

/* Points the request at the whole result of the table's source, which the caller frees. */
static VvOk read_source(VvEngine *engine, const VvTable *table, VvImportRequest *request,
                        VvExtract **extract, VarveError *error) {
    if (!vv_load_source_check(table, NULL, request->options, error)) {
        return false;
    }
    *extract = vv_extract_run(table, (VvWatermark){0}, vv_engine_monitor(engine), error);
    if (*extract == NULL) {
        return false;
    }
    request->extract = *extract;
    request->path = (*extract)->name;
    request->source = request->source != NULL ? request->source : (*extract)->label;
    return true;
}

/* Inside a transaction. */
static VvOk import_file(const Varve *varve, VvSession *session, const char *name, const char *file,
                        VvOptions options, VarveRows **report, VarveError *error) {
    VvEngine *engine = session->engine;
    const VvTable *applied = vv_model_table(session->applied, name);
    g_autoptr(VvTable) table = vv_load_table(varve, session, name, VV_FOR_DELIVERY, options, error);
    g_autoptr(VvSettings) settings =
        table == NULL ? NULL : vv_load_options_settings(table, options, error);
    if (settings == NULL) {
        return false;
    }
    VvImportRequest request = {
        .path = file,
        .options = options,
        .source = vv_option(options, "source"),
        .time_zone = settings->time_zone,
        .trims_overlaps = g_strcmp0(vv_option(options, "overlaps"), "trim") == 0,
    };
    g_autoptr(VvExtract) extract = NULL;
    VvLoadOutcome outcome;
    return vv_style_parse(vv_option(options, "style"), &request.style, error) &&
           (file != NULL || read_source(engine, table, &request, &extract, error)) &&
           vv_import(engine, applied, table, &request, &outcome, error) &&
           (outcome.is_repeat || vv_finish_delivery(varve, session, g_steal_pointer(&table),
                                                    outcome.table_changed, error)) &&
           vv_report_add(report, engine, outcome.load, error);
}

VarveStatus varve_import(Varve *varve, const char *table, const char *file,
                         const char *const *options, VarveRows **report, VarveError *error) {
    VvAccess access = vv_option_is_on(options, "dry-run") ? VV_REHEARSE : VV_WRITE;
    g_autoptr(VvSession) session =
        check_request(options, error) ? vv_session_open(varve, access, error) : NULL;
    VarveRows *rows = NULL;
    if (session != NULL && vv_session_begin(session, error)) {
        bool imported = import_file(varve, session, table, file, options, &rows, error);
        if (!vv_session_end(session, imported, error)) {
            g_clear_pointer(&rows, varve_rows_free);
        }
    }
    return vv_session_deliver(NULL, rows, report, error);
}
