/* Changes the registry, for a snapshot that is given up and for a table that is renamed. */
#include <inttypes.h>

#include "history/log/log.h"
#include "history/store/store.h"
#include "publish/snapshots/snapshots.h"

static VvOk run_on_details(const VvSql *sql, VvStatement statement) {
    static const char *const DETAILS[] = {"snapshot_tables", "snapshot_sources", "snapshot_columns",
                                          "snapshot_erasures"};
    bool done = true;
    for (size_t i = 0; done && i < G_N_ELEMENTS(DETAILS); i++) {
        bool exists = !g_strv_contains(vv_catalogue_extras, DETAILS[i]);
        vv_scope_name(sql->scope, "details", DETAILS[i]);
        done = (exists || vv_catalogue_has(sql->engine, DETAILS[i], &exists, sql->error)) &&
               (!exists || vv_sql_run(sql, statement));
    }
    return done;
}

/* The entry is also the mark: snapshots/list looks for its source. */
static VvOk log_drop(VvEngine *engine, int64_t id, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, "", error);
    if (log == NULL) {
        return false;
    }
    g_autofree char *source = g_strdup_printf("snapshot %" PRId64, id);
    VvLogEntry entry = vv_log_start_entry(log);
    entry.mode = "drop";
    entry.source = source;
    return vv_log_append_for(engine, "", &entry, error);
}

VarveRows *vv_snapshot_drop(VvEngine *engine, const VvModel *model, int64_t id, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const bool done = run_on_details(&(VvSql){engine, scope, error},
                                     SQL(snapshots, forget, VV_INT("snapshot", id))) &&
                      log_drop(engine, id, error) &&
                      vv_snapshots_publish(engine, model, 0, false, error);
    return done ? vv_snapshot_list(engine, id, error) : NULL;
}

VvOk vv_snapshots_rename(VvEngine *engine, const char *name, const char *new_name,
                         VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_text(scope, "table_name", name);
    vv_scope_text(scope, "new_name", new_name);
    return run_on_details(&sql, SQL(snapshots, rename_table)) &&
           vv_sql_run(&sql, SQL(snapshots, rename_source));
}
