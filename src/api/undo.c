#include "history/undo.h"
#include "api/aftermath.h"
#include "api/report.h"
#include "api/session.h"

static bool undo(const Varve *varve, VvSession *session, const char *name, int64_t load,
                 VarveRows **report, VarveError *error) {
    const VvTable *table = vv_model_need_table(session->applied, name, error);
    int64_t number = 0;
    return table != NULL && vv_undo(session->engine, table, load, &number, error) &&
           vv_after_write(varve, session,
                          &(VvWrite){.table = table->name, .ignores_model_file = true}, error) &&
           vv_report_add(report, session->engine, number, error);
}

VarveStatus varve_undo(Varve *varve, const char *table, const char *const *options,
                       VarveRows **report, VarveError *error) {
    static const char *const KNOWN[] = {"load", "dry-run", NULL};
    VvAccess access = vv_option_is_on(options, "dry-run") ? VV_REHEARSE : VV_WRITE;
    int64_t load = 0;
    g_autoptr(VvSession) session = NULL;
    g_autoptr(VarveRows) rows = NULL;
    if (vv_options_check(options, KNOWN, error) && vv_option_load(options, "load", &load, error)) {
        session = vv_session_open(varve, access, error);
    }
    bool done = session != NULL && vv_session_begin(session, error) &&
                vv_session_end(session, undo(varve, session, table, load, &rows, error), error);
    return vv_session_deliver(NULL, done ? g_steal_pointer(&rows) : NULL, report, error);
}
