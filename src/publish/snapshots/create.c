/* Writes a snapshot into the registry. */
#include <inttypes.h>

#include "publish/snapshots/request.h"

static VvOk add_snapshot(const VvSql *sql, const VvSnapshotRequest *request) {
    const VvReading *reading = &request->common.reading;
    vv_scope_int(sql->scope, "snapshot", request->common.snapshot);
    vv_scope_text(sql->scope, "date", request->date);
    vv_scope_text(sql->scope, "entity", reading->entity);
    vv_scope_id(sql->scope, "contract", reading->structure);
    vv_scope_id(sql->scope, "rules", reading->rules);
    vv_scope_time(sql->scope, "at", reading->at);
    vv_scope_time(sql->scope, "now", vv_time_now());
    vv_scope_int(sql->scope, "known_at", reading->known_at);
    return vv_sql_run(sql, SQL(snapshots, add));
}

static VvOk add_columns(const VvSql *sql, const VvTable *table) {
    vv_scope_list(sql->scope, "kept");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL) {
            VvScope *item = vv_scope_item(sql->scope, "kept");
            vv_scope_int(item, "place", i + 1);
            vv_scope_text(item, "label", column->name);
            vv_scope_text(item, "stored", column->stored);
        }
    }
    return vv_sql_run(sql, SQL(snapshots, add_columns));
}

static VvOk add_sources(const VvSql *sql, const VvModel *model, const VvPart *part) {
    g_autoptr(GPtrArray) sources = vv_part_sources(model, part);
    for (guint i = 0; i < sources->len; i++) {
        const VvTable *source = sources->pdata[i];
        vv_scope_text(sql->scope, "table_name", source->name);
        vv_scope_flag(sql->scope, "limits_entity",
                      part->reading.entity != NULL && source->entity_column != NULL);
        if (!vv_sql_run(sql, SQL(snapshots, add_sources))) {
            return false;
        }
    }
    return true;
}

static VvOk add_part(const VvSql *sql, const VvModel *model, VvPart part) {
    const char *name = part.reading.table;
    vv_scope_text(sql->scope, "published", name);
    if (part.reading.structure == 0 && !add_columns(sql, vv_model_table(model, name))) {
        return false;
    }
    g_autofree char *query = vv_part_query(sql->engine, model, &part, sql->error);
    if (query == NULL || !vv_query_digest(sql->engine, query, &part.digest, sql->error)) {
        return false;
    }
    vv_scope_int(sql->scope, "row_count", part.digest.rows);
    vv_scope_text(sql->scope, "digest", part.digest.hex);
    return vv_sql_run(sql, SQL(snapshots, add_table)) && add_sources(sql, model, &part);
}

/* `row` is one of snapshots/stale. */
static void warn_of_delivery(VvMonitor *monitor, const VvSnapshotRequest *request,
                             const VvTable *source, const VarveRows *row) {
    static const char HINT[] = "what is loaded later shows only in a new snapshot";
    const char *entity = varve_rows_text(row, 0, NULL);
    g_autofree char *who =
        g_strconcat(source->name, entity != NULL ? ", entity " : NULL, entity, NULL);
    if (vv_rows_int(row, 1) == 0) {
        vv_notify(monitor, VARVE_WARNING, HINT, "table %s: nothing was delivered up to %s", who,
                  vv_time_text(request->common.reading.at).text);
        return;
    }
    vv_notify(monitor, VARVE_WARNING, HINT,
              "table %s: the last delivery (load %" PRId64 ", at %s) is older than %s", who,
              vv_rows_int(row, 1), vv_time_text(vv_rows_time(row, 2)).text, request->date);
}

static VvOk warn_of_source(const VvSql *sql, const VvSnapshotRequest *request,
                           const VvTable *source) {
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    g_autoptr(GTimeZone) zone = vv_zone_new(source->settings.time_zone);
    vv_scope_text(sql->scope, "table_name", source->name);
    vv_scope_time(sql->scope, "midnight", vv_time_from_local(request->day, zone));
    g_autoptr(VarveRows) stale = vv_sql_all(sql, SQL(snapshots, stale));
    while (stale != NULL && varve_rows_next(stale, sql->error)) {
        warn_of_delivery(monitor, request, source, stale);
    }
    if (source->settings.mode == VV_OVERWRITE) {
        vv_notify(monitor, VARVE_WARNING, "give it mode: reload, which keeps the history",
                  "table %s has mode: overwrite, which is refused once a snapshot uses it",
                  source->name);
    }
    return stale != NULL;
}

VarveRows *vv_snapshot_create(VvEngine *engine, const VvModel *model, VvOptions options,
                              VarveError *error) {
    g_auto(VvSnapshotRequest) request = {0};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    bool done = vv_snapshot_request_read(&request, engine, model, options, error) &&
                add_snapshot(&sql, &request);
    for (guint i = 0; done && i < request.tables->len; i++) {
        done = add_part(&sql, model, vv_snapshot_request_part(&request, i));
    }
    done = done && vv_snapshots_publish(engine, model, request.common.reading.structure, error);
    for (guint i = 0; done && i < request.sources->len; i++) {
        done = warn_of_source(&sql, &request, request.sources->pdata[i]);
    }
    return done ? vv_snapshot_list(engine, request.common.snapshot, error) : NULL;
}
