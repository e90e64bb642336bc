#include "command/import/import.h"

#include "history/import/import.h"
#include "history/queried/queried.h"
#include "model/settings/settings.h"
#include "source/database/database.h"

enum { REFUSE, TRIM }; /* the choices of VV_OPT_OVERLAPS */

static VvExtract *read_query(VvEngine *engine, const char *query, VvOptions read,
                             VarveError *error) {
    g_autoptr(VvQueried) queried = vv_queried_run(engine, query, read, true, error);
    if (queried == NULL || !vv_queried_fetch(queried)) {
        return NULL;
    }
    queried->extract->label = g_strdup("query");
    return g_steal_pointer(&queried->extract);
}

/* Points the request at the whole result of `query`, or for NULL of the table's source. The caller
 * frees it. */
static VvOk read_rows(VvEngine *engine, const VvTable *table, const char *query,
                      VvImportRequest *request, VvExtract **extract, VarveError *error) {
    if (query == NULL && !vv_table_need_source(table, error)) {
        return false;
    }
    *extract = query != NULL ? read_query(engine, query, request->read, error)
                             : vv_extract_run(table, (VvWatermark){0}, request->read,
                                              vv_engine_monitor(engine), error);
    if (*extract == NULL) {
        return false;
    }
    request->extract = *extract;
    request->path = (*extract)->name;
    request->source = request->source != NULL ? request->source : (*extract)->label;
    return true;
}

/* Inside a transaction. */
static VvOk import_file(VvSession *session, const char *name, const char *file,
                        struct ArrowArrayStream *frame, VvOptions options, VarveError *error) {
    VvEngine *engine = session->engine;
    const VvTable *applied = vv_model_table(session->applied, name);
    g_autoptr(VvTable) table =
        vv_session_next_table(session, name, VV_FOR_DELIVERY, options, error);
    g_autoptr(VvSettings) settings =
        table == NULL ? NULL : vv_settings_override(&table->settings, options, error);
    if (settings == NULL) {
        return false;
    }
    VvImportRequest request = {
        .path = file,
        .frame = frame,
        .read = (VvOptions)settings->read,
        .source = vv_option_text(options, VV_OPT_SOURCE),
        .keys_path = vv_option_text(options, VV_OPT_SURROGATE_KEYS),
        .time_zone = settings->time_zone,
        .trims_overlaps = vv_option_choice(options, VV_OPT_OVERLAPS, REFUSE) == TRIM,
        .style = vv_option_choice(options, VV_OPT_STYLE, 0),
    };
    g_autoptr(VvExtract) extract = NULL;
    VvLoadOutcome outcome;
    return (file != NULL || read_rows(engine, table, vv_option_text(options, VV_OPT_QUERY),
                                      &request, &extract, error)) &&
           vv_import(engine, applied, table, &request, &outcome, error) &&
           (outcome.is_repeat || vv_finish_delivery(session, g_steal_pointer(&table),
                                                    outcome.table_changed, NULL, error)) &&
           vv_session_report(session, outcome.load, error);
}

static VvOk check_inputs(const char *file, VvOptions options, VarveError *error) {
    if (file != NULL && vv_option_is_given(options, VV_OPT_QUERY)) {
        vv_fail(error, VARVE_USAGE, "an import reads either a file or --query, not both");
        return vv_hint(error, "leave one of them out");
    }
    if (vv_option_is_given(options, VV_OPT_SURROGATE_KEYS) &&
        vv_option_choice(options, VV_OPT_STYLE, 0) != VV_YRES) {
        vv_fail(error, VARVE_USAGE, "--surrogate-keys reads a table that only Yres has");
        return vv_hint(error, "leave it out, or pass --style yres");
    }
    if (vv_option_choice(options, VV_OPT_STYLE, 0) == VV_DIMENSION) {
        vv_fail(error, VARVE_USAGE,
                "the style dimension cannot be imported: it does not tell when a key's first "
                "version began");
        return vv_hint(error, "export and import the history with --style dbt, or use `varve "
                              "copy`, which also keeps the surrogate keys");
    }
    return true;
}

VarveRows *vv_command_import(Varve *varve, const char *table, const char *file,
                             struct ArrowArrayStream *frame, VvOptions options, VarveError *error) {
    file = frame != NULL ? VV_FRAME_PATH : file;
    g_autoptr(VvSession) session =
        check_inputs(file, options, error) ? vv_session_start(varve, options, error) : NULL;
    const bool done =
        session != NULL &&
        vv_session_end(session, import_file(session, table, file, frame, options, error), error);
    return done ? g_steal_pointer(&session->report) : NULL;
}
