#include "history/imported/imported.h"

VvOk vv_imported_ids_keep(const VvSql *sql, const VvTable *table, int64_t *lost) {
    return vv_sql_run(sql, SQL(imported, insert, VV_FLAG("by_day", table->by_day))) &&
           vv_sql_run_counted(sql, SQL(imported, forget_unfounded), lost);
}

VvOk vv_imported_ids_prune(const VvSql *sql, const VvTable *table) {
    return !table->has_imported_ids || vv_sql_run(sql, SQL(imported, forget_unfounded));
}

VvOk vv_imported_ids_erase(const VvSql *sql, const VvTable *table) {
    return !table->has_imported_ids || vv_sql_run(sql, SQL(imported, erase));
}

VvOk vv_imported_ids_rekey(const VvSql *sql, const VvTable *table) {
    return !table->has_imported_ids || (vv_sql_make(sql, SQL(imported, rekeyed), NULL) &&
                                        vv_sql_run(sql, SQL(imported, forget)) &&
                                        vv_sql_run(sql, SQL(imported, insert_rekeyed)));
}

VvOk vv_imported_ids_forget(VvEngine *engine, const VvTable *table, VarveError *error) {
    return !table->has_imported_ids ||
           vv_sql_run(&(VvSql){engine, NULL, error},
                      SQL(imported, forget, VV_TEXT("table_name", table->name)));
}
