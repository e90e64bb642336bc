#include "command/undo/undo.h"

#include "history/migrate/migrate.h"
#include "history/undo/undo.h"
#include "publish/views/views.h"

/* The definition comes first: DuckDB cannot change a table's shape after its rows. */
static VvOk undo(VvSession *session, const char *name, int64_t load, VarveError *error) {
    VvEngine *engine = session->engine;
    const VvTable *applied = vv_model_need_table(session->applied, name, error);
    VvUndoTarget target = {0};
    if (applied == NULL || !vv_table_refuse_derived(applied, "undo", error) ||
        !vv_undo_find(engine, applied, load, &target, error)) {
        return false;
    }
    g_free(target.entity);
    g_autoptr(VvTable) table =
        vv_session_standing_table(session, applied, VV_FOR_UNDO, target.load, error);
    VvWrite write = {.ignores_model_file = true, .may_lag = true};
    int64_t number = 0;
    if (table == NULL ||
        !vv_storage_sync(engine, applied, table, &write.definitions_changed, error) ||
        !vv_undo(engine, applied, table, target.load, false, &number, error) ||
        (write.definitions_changed &&
         !vv_views_follow(engine, applied, table, VV_MAY_LAG, error))) {
        return false;
    }
    write.tables = VV_WORDS(table->name);
    vv_model_put_table(session->applied, g_steal_pointer(&table));
    return vv_after_write(session, &write, error) && vv_session_report(session, number, error);
}

VarveRows *vv_command_undo(Varve *varve, const char *table, VvOptions options, VarveError *error) {
    const int64_t load = vv_option_integer(options, VV_OPT_UNDO_LOAD, 0);
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    return session != NULL && vv_session_end(session, undo(session, table, load, error), error)
               ? g_steal_pointer(&session->report)
               : NULL;
}
