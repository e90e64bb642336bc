#include "history/undo/undo.h"
#include "command/aftermath.h"
#include "command/report.h"
#include "command/standing.h"
#include "history/store/storage.h"
#include "publish/views/views.h"

/* The definition comes first: DuckDB cannot change a table's shape after its rows. */
static VvOk undo(const Varve *varve, VvSession *session, const char *name, int64_t load,
                 VarveRows **report, VarveError *error) {
    VvEngine *engine = session->engine;
    const VvTable *applied = vv_model_need_table(session->applied, name, error);
    VvUndoTarget target = {0};
    if (applied == NULL || !vv_undo_find(engine, applied, load, &target, error)) {
        return false;
    }
    g_free(target.entity);
    g_autoptr(VvTable) table =
        vv_standing_table(session, applied, VV_FOR_UNDO, target.load, NULL, error);
    VvWrite write = {.ignores_model_file = true};
    int64_t number = 0;
    if (table == NULL ||
        !vv_storage_sync(engine, applied, table, &write.definitions_changed, error) ||
        !vv_undo(engine, applied, table, target.load, &number, error) ||
        (write.definitions_changed && !vv_views_publish(engine, applied, table, error))) {
        return false;
    }
    write.table = table->name;
    vv_model_put_table(session->applied, g_steal_pointer(&table));
    return vv_after_write(varve, session, &write, error) &&
           vv_report_add(report, engine, number, error);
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
