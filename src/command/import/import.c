#include "command/import/import.h"

#include "history/import/import.h"
#include "model/settings/settings.h"
#include "source/database/database.h"

enum { REFUSE, TRIM }; /* the choices of VV_OPT_OVERLAPS */

/* Points the request at the whole result of the table's source, which the caller frees. */
static VvOk read_source(VvEngine *engine, const VvTable *table, VvImportRequest *request,
                        VvExtract **extract, VarveError *error) {
    if (!vv_table_need_source(table, error)) {
        return false;
    }
    *extract =
        vv_extract_run(table, (VvWatermark){0}, request->read, vv_engine_monitor(engine), error);
    if (*extract == NULL) {
        return false;
    }
    request->extract = *extract;
    request->path = (*extract)->name;
    request->source = request->source != NULL ? request->source : (*extract)->label;
    return true;
}

/* Inside a transaction. */
static VvOk import_file(VvSession *session, const char *name, const char *file, VvOptions options,
                        VarveError *error) {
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
        .read = (VvOptions)settings->read,
        .source = vv_option_text(options, VV_OPT_SOURCE),
        .time_zone = settings->time_zone,
        .trims_overlaps = vv_option_choice(options, VV_OPT_OVERLAPS, REFUSE) == TRIM,
        .style = vv_option_choice(options, VV_OPT_STYLE, 0),
    };
    g_autoptr(VvExtract) extract = NULL;
    VvLoadOutcome outcome;
    return (file != NULL || read_source(engine, table, &request, &extract, error)) &&
           vv_import(engine, applied, table, &request, &outcome, error) &&
           (outcome.is_repeat || vv_finish_delivery(session, g_steal_pointer(&table),
                                                    outcome.table_changed, NULL, error)) &&
           vv_session_report(session, outcome.load, error);
}

VarveRows *vv_command_import(Varve *varve, const char *table, const char *file, VvOptions options,
                             VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    const bool done =
        session != NULL &&
        vv_session_end(session, import_file(session, table, file, options, error), error);
    return done ? g_steal_pointer(&session->report) : NULL;
}
