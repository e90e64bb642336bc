/* Adds the versions of what has changed. Listing every definition takes longer than a small load
 * in a large warehouse, so it is spared where the engine can tell that none has. */
#include "history/store/store.h"
#include "publish/objects/objects.h"

/* A query for how the objects that `listing` gives differ from their latest versions. */
static char *changes_query(const VvSql *sql, VvStatement listing) {
    g_autofree char *present = vv_sql_render(sql, listing);
    return present != NULL ? vv_sql_render(sql, SQL(objects, changes, VV_SQL("present", present)))
                           : NULL;
}

static VvOk record_part(const VvSql *sql, bool routines, int64_t *added) {
    vv_scope_flag(sql->scope, "routines", routines);
    int64_t suspects = 0;
    return vv_sql_run(sql, SQL(objects, create_suspects)) &&
           vv_sql_run_counted(sql, SQL(objects, find_suspects), &suspects) &&
           (suspects == 0 || (vv_sql_define(sql, "changes", SQL(objects, changes)) &&
                              vv_sql_run_counted(sql, SQL(objects, record), added)));
}

static VvOk record_embedded(const VvSql *sql, bool is_recorded, bool in_haste) {
    int64_t added = 0;
    return (is_recorded || record_part(sql, false, &added)) &&
           ((in_haste && added == 0) || record_part(sql, true, NULL));
}

/* A server lists everything at once. Most writes change nothing, and then need no INSERT. */
static VvOk record_all(const VvSql *sql) {
    g_autofree char *changes = changes_query(sql, SQL(objects, present));
    int64_t count = 0;
    return changes != NULL &&
           vv_sql_int(sql, SQL(objects, count_changes, VV_SQL("changes", changes)), &count) &&
           (count == 0 || vv_sql_run(sql, SQL(objects, record, VV_SQL("changes", changes))));
}

/* Lists nothing if the stamp holds, and only the new objects if it holds but for them. */
static VvOk record_by_stamp(const VvSql *sql) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, SQL(stamp, compare));
    if (row == NULL) {
        return false;
    }
    const int64_t unchanged = vv_rows_int(row, 0);
    if (unchanged > 0 && !vv_rows_flag(row, 1)) {
        return true;
    }
    vv_scope_int(sql->scope, "after", unchanged);
    vv_scope_flag(sql->scope, "is_partial", unchanged > 0);
    g_autofree char *changes = changes_query(sql, SQL(stamp, listed));
    return changes != NULL && vv_sql_define(sql, "listing", SQL(objects, present)) &&
           vv_sql_run(sql, SQL(stamp, record, VV_SQL("changes", changes)));
}

/* The first write by the owner adds the stamp's table, and with it the catalogue's indexes. */
static VvOk prepare_stamp(const VvSql *sql, bool *is_usable) {
    g_autoptr(VarveRows) rights = vv_sql_row(sql, SQL(stamp, rights));
    if (rights == NULL) {
        return false;
    }
    const bool creates = vv_rows_flag(rights, 1);
    *is_usable = creates || vv_rows_flag(rights, 0);
    return !creates || (vv_sql_run(sql, SQL(stamp, create)) && vv_tuning_index_catalogue(sql));
}

static VvOk record_on_server(const VvSql *sql) {
    vv_scope_int(sql->scope, "after", 0);
    vv_scope_flag(sql->scope, "is_partial", false);
    bool has_stamp = false;
    return vv_sql_run(sql, SQL(objects, lock)) &&
           (!vv_engine_dialect(sql->engine)->stamps_catalogue || prepare_stamp(sql, &has_stamp)) &&
           (has_stamp ? record_by_stamp(sql) : record_all(sql));
}

VvOk vv_objects_record(VvEngine *engine, bool in_haste, bool is_owed, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_time(scope, "now", vv_time_now());
    bool is_recorded = false; /* by the last commit */
    if (!vv_engine_is_as_committed(engine, &is_recorded, error)) {
        return false;
    }
    is_recorded = is_recorded && !is_owed;
    return vv_engine_dialect(engine)->is_embedded ? record_embedded(&sql, is_recorded, in_haste)
                                                  : is_recorded || record_on_server(&sql);
}
