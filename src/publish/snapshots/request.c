#include "publish/snapshots/request.h"

#include <string.h>

#include "base/text.h"
#include "history/store/storage.h"

void vv_snapshot_request_clear(VvSnapshotRequest *request) {
    g_clear_pointer(&request->tables, g_ptr_array_unref);
    g_clear_pointer(&request->sources, g_ptr_array_unref);
}

VvPart vv_snapshot_request_part(const VvSnapshotRequest *request, guint index) {
    VvPart part = request->common;
    part.reading.table = request->tables->pdata[index];
    return part;
}

static VvOk read_date(VvSnapshotRequest *request, const char *date, VarveError *error) {
    request->date = date;
    if (date == NULL) {
        vv_fail(error, VARVE_USAGE, "a snapshot needs its reporting date");
        return vv_hint(error, "pass --date, as in --date 2024-03-31");
    }
    if (strlen(date) == strlen("YYYY-MM-DD") &&
        vv_time_parse(date, strlen(date), NULL, &request->day)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(date, -1);
    vv_fail(error, VARVE_USAGE, "--date: %s is not a date", shown);
    return vv_hint(error, "write it as 2024-03-31; --at takes a time of day");
}

/* Gives 0 only if the warehouse has no contract and none was asked for. */
static VvOk read_version(const VvModel *model, VvOptions options, const char *name,
                         int64_t *version, VarveError *error) {
    if (!vv_option_load(options, name, version, error)) {
        return false;
    }
    if (*version == 0 && model->contracts->len == 0) {
        return true;
    }
    const VvContract *contract = vv_model_need_contract(model, *version, error);
    if (contract == NULL) {
        return vv_error_prefix(error, "--%s", name);
    }
    *version = contract->version;
    return true;
}

static void list_published_tables(VvSnapshotRequest *request, VvEngine *engine,
                                  const VvModel *model) {
    VvReading reading = request->common.reading;
    const VvContract *contract = vv_model_contract(model, reading.structure);
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        reading.table = table->name;
        if (vv_reading_must_wait(engine, model, &reading)) {
            vv_notify(vv_engine_monitor(engine), VARVE_WARNING, NULL,
                      "table %s is left out: it reads a table that has had no load", table->name);
        } else {
            g_ptr_array_add(request->tables, table->name);
        }
    }
}

static VvOk list_tables(VvSnapshotRequest *request, VvEngine *engine, const VvModel *model,
                        VarveError *error) {
    const bool has_contract = request->common.reading.structure > 0;
    if (has_contract) {
        list_published_tables(request, engine, model);
    }
    for (guint i = 0; !has_contract && i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        if (vv_table_has_had_load(table)) {
            g_ptr_array_add(request->tables, table->name);
        }
    }
    if (request->tables->len == 0 || request->common.reading.known_at == 0) {
        vv_fail(error, VARVE_FAILURE, "no table of the snapshot has had a load yet");
        return vv_hint(error, "run `varve load TABLE FILE`, or pass another --db");
    }
    return true;
}

static void list_sources(VvSnapshotRequest *request, const VvModel *model) {
    for (guint i = 0; i < request->tables->len; i++) {
        const VvPart part = vv_snapshot_request_part(request, i);
        g_autoptr(GPtrArray) sources = vv_part_sources(model, &part);
        for (guint k = 0; k < sources->len; k++) {
            if (!g_ptr_array_find(request->sources, sources->pdata[k], NULL)) {
                g_ptr_array_add(request->sources, sources->pdata[k]);
            }
        }
    }
}

/* `text` is the option "at", or NULL for the day's last microsecond. */
static VvOk read_time_in(const char *zone_name, const char *text, VvTime day, VvTime *time,
                         VarveError *error) {
    g_autoptr(GTimeZone) zone = vv_zone_new(zone_name);
    if (text == NULL) {
        *time = vv_time_from_local(day + VV_DAY, zone) - 1;
        return vv_time_in_range(*time) ||
               vv_fail(error, VARVE_USAGE, "--date: the day ends after the year 9999");
    }
    if (vv_time_parse(text, strlen(text), zone, time)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "--at: %s is not a time", shown);
    return vv_hint(error, "write it as 2024-01-02 or 2024-01-02T09:00:00");
}

/* One instant serves all tables, so their time zones have to agree on which is meant. */
static VvOk read_time(VvSnapshotRequest *request, const char *text, VarveError *error) {
    VvTime *at = &request->common.reading.at;
    const VvTable *first = request->sources->len > 0 ? request->sources->pdata[0] : NULL;
    if (!read_time_in(first != NULL ? first->settings.time_zone : NULL, text, request->day, at,
                      error)) {
        return false;
    }
    for (guint i = 1; first != NULL && i < request->sources->len; i++) {
        const VvTable *table = request->sources->pdata[i];
        VvTime time = VV_NO_TIME;
        if (!read_time_in(table->settings.time_zone, text, request->day, &time, error)) {
            return false;
        }
        if (time != *at) {
            vv_fail(error, VARVE_USAGE,
                    "tables %s and %s are in different time zones, and a snapshot has one time",
                    first->name, table->name);
            return vv_hint(error, "pass --at with an offset, as in --at %sT23:59:59.999999Z",
                           request->date);
        }
    }
    return true;
}

static VvOk add_entities(VvEngine *engine, const VvTable *table, const char *entity,
                         GStrvBuilder *known, VarveError *error) {
    g_autoptr(VvScope) scope = vv_source_scope(engine, table, entity);
    g_autoptr(VarveRows) rows =
        vv_sql_all(&(VvSql){engine, scope, error}, SQL(snapshots, entities));
    while (rows != NULL && varve_rows_next(rows, error)) {
        g_strv_builder_add(known, varve_rows_text(rows, 0, NULL));
    }
    return rows != NULL;
}

/* A mistyped entity would register an empty report. */
static VvOk check_entity(const VvSnapshotRequest *request, VvEngine *engine, VarveError *error) {
    const char *entity = request->common.reading.entity;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < request->sources->len; i++) {
        const VvTable *table = request->sources->pdata[i];
        if (table->entity_column != NULL && vv_storage_exists(table) &&
            !add_entities(engine, table, entity, builder, error)) {
            return false;
        }
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    if (g_strv_contains((const char *const *)known, entity)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(entity, -1);
    const char *nearest = vv_nearest(entity, (const char *const *)known);
    vv_fail(error, VARVE_USAGE, "--entity: no table of the snapshot has the entity %s", shown);
    if (nearest != NULL) {
        return vv_hint(error, "did you mean %s?", nearest);
    }
    return vv_hint(error, "%s",
                   known[0] != NULL ? "`varve log` shows each load's entity"
                                    : "entities come from tables with an entity_column");
}

VvOk vv_snapshot_request_read(VvSnapshotRequest *request, VvEngine *engine, const VvModel *model,
                              VvOptions options, VarveError *error) {
    VvReading *reading = &request->common.reading;
    request->tables = g_ptr_array_new();
    request->sources = g_ptr_array_new();
    reading->entity = vv_option(options, "entity");
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    vv_scope_flag(scope, "has_moment", false);
    if (!read_date(request, vv_option(options, "date"), error) ||
        !read_version(model, options, "contract", &reading->structure, error) ||
        !read_version(model, options, "rules", &reading->rules, error) ||
        !vv_sql_int(&sql, SQL(ask, last_load), &reading->known_at) ||
        !vv_sql_int(&sql, SQL(snapshots, last_id), &request->common.snapshot)) {
        return false;
    }
    request->common.snapshot++;
    if (!list_tables(request, engine, model, error)) {
        return false;
    }
    list_sources(request, model);
    return read_time(request, vv_option(options, "at"), error) &&
           (reading->entity == NULL || check_entity(request, engine, error));
}
