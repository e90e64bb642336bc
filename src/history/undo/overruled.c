#include "history/store/store.h"
#include "history/undo/undo.h"

VvOk vv_undo_keep_overruled(VvEngine *engine, const VvTable *table, VarveError *error) {
    if (table->derived != NULL) {
        return true; /* whose loads are never undone */
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    int64_t contested = 0;
    return vv_sql_make(&sql, SQL(overruled, contested), &contested) &&
           (contested == 0 ||
            (vv_define_empty_digest(&sql) && vv_sql_make(&sql, SQL(overruled, said), NULL))) &&
           (table->horizon.rewritten_by == 0 || vv_sql_run(&sql, SQL(overruled, forget))) &&
           (contested == 0 || vv_sql_run(&sql, SQL(overruled, keep)));
}
