/* Settles what a new snapshot is to hold, and writes it into the registry. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "publish/snapshots/parts.h"

/* What `snapshot create` was asked for, with every default settled. */
typedef struct {
    VvSql sql; /* without a scope */
    const VvModel *model;
    const char *date;
    VvTime day;         /* its midnight, as if in UTC */
    VvPart common;      /* what its tables share */
    GPtrArray *tables;  /* their names, borrowed */
    GPtrArray *sources; /* VvTable, borrowed: each stored table that they read, once */
} Request;

/* The part for tables[index], still without a digest. */
static VvPart part_of(const Request *request, guint index) {
    VvPart part = request->common;
    part.reading.table = request->tables->pdata[index];
    return part;
}

static VvOk read_date(Request *request, const char *date, VarveError *error) {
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
static VvOk read_version(const VvModel *model, VvOptions options, VvOption option, int64_t *version,
                         VarveError *error) {
    *version = vv_option_integer(options, option, *version);
    if (*version == 0 && model->contracts->len == 0) {
        return true;
    }
    const VvContract *contract = vv_model_need_contract(model, *version, error);
    if (contract == NULL) {
        return vv_error_prefix(error, "--%s", vv_option_name(option));
    }
    *version = contract->version;
    return true;
}

static void list_published_tables(const Request *request) {
    VvEngine *engine = request->sql.engine;
    const VvModel *model = request->model;
    VvReading reading = request->common.reading;
    const VvContract *contract = vv_model_contract(model, reading.structure);
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        reading.table = table->name;
        if (vv_contract_must_wait(engine, model, &reading)) {
            vv_notify(vv_engine_monitor(engine), VARVE_WARNING, NULL,
                      "table %s is left out: it reads a table that has had no load", table->name);
        } else {
            g_ptr_array_add(request->tables, table->name);
        }
    }
}

static VvOk list_tables(const Request *request) {
    const VvModel *model = request->model;
    VarveError *error = request->sql.error;
    const bool has_contract = request->common.reading.structure > 0;
    if (has_contract) {
        list_published_tables(request);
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

static void list_sources(const Request *request) {
    for (guint i = 0; i < request->tables->len; i++) {
        const VvPart part = part_of(request, i);
        g_autoptr(GPtrArray) sources = vv_part_sources(request->model, &part);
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
static VvOk read_time(Request *request, const char *text, VarveError *error) {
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

static VvOk add_entities(const VvSql *sql, const VvTable *table, GStrvBuilder *known) {
    g_autoptr(VvScope) scope = vv_table_scope(sql->engine, table);
    const char *column = vv_table_column(table, table->entity_column)->stored;
    g_autoptr(VarveRows) rows =
        vv_sql_all(&(VvSql){sql->engine, scope, sql->error},
                   SQL(snapshots, entities, VV_NAME("entity_column", column)));
    while (vv_rows_next(rows, sql->error)) {
        g_strv_builder_add(known, varve_rows_text(rows, 0, NULL));
    }
    return vv_rows_ok(rows);
}

/* A mistyped entity would register an empty report. */
static VvOk check_entity(const Request *request) {
    VarveError *error = request->sql.error;
    const char *entity = request->common.reading.entity;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < request->sources->len; i++) {
        const VvTable *table = request->sources->pdata[i];
        if (table->entity_column != NULL && vv_storage_exists(table) &&
            !add_entities(&request->sql, table, builder)) {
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

static VvOk read_request(Request *request, VvOptions options) {
    const VvSql *sql = &request->sql;
    VvReading *reading = &request->common.reading;
    reading->entity = vv_option_text(options, VV_OPT_ENTITY);
    if (!read_date(request, vv_option_text(options, VV_OPT_DATE), sql->error) ||
        !read_version(request->model, options, VV_OPT_CONTRACT, &reading->structure, sql->error) ||
        !read_version(request->model, options, VV_OPT_RULES, &reading->rules, sql->error) ||
        !vv_sql_int(sql, SQL(ask, last_load, VV_FLAG("has_moment", false)), &reading->known_at) ||
        !vv_sql_int(sql, SQL(snapshots, last_id), &request->common.snapshot)) {
        return false;
    }
    request->common.snapshot++;
    if (!list_tables(request)) {
        return false;
    }
    list_sources(request);
    return read_time(request, vv_option_text(options, VV_OPT_AT), sql->error) &&
           (reading->entity == NULL || check_entity(request));
}

static VvOk add_snapshot(const Request *request) {
    const VvReading *reading = &request->common.reading;
    return vv_sql_run(&request->sql,
                      SQL(snapshots, add, VV_INT("snapshot", request->common.snapshot),
                          VV_TEXT("date", request->date), VV_TEXT("entity", reading->entity),
                          VV_ID("contract", reading->structure), VV_ID("rules", reading->rules),
                          VV_TIME("at", reading->at), VV_TIME("now", vv_time_now()),
                          VV_INT("known_at", reading->known_at)));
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
    const VvReading *reading = &part->reading;
    g_autoptr(GPtrArray) sources = vv_part_sources(model, part);
    bool ok = true;
    for (guint i = 0; ok && i < sources->len; i++) {
        const VvTable *source = sources->pdata[i];
        const bool limits_entity = reading->entity != NULL && source->entity_column != NULL;
        ok = vv_sql_run(sql, SQL(snapshots, add_sources, VV_TEXT("table_name", source->name),
                                 VV_TIME("at", reading->at), VV_TEXT("entity", reading->entity),
                                 VV_FLAG("limits_entity", limits_entity)));
    }
    return ok;
}

static VvOk add_part(const Request *request, VvPart part) {
    const VvModel *model = request->model;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {request->sql.engine, scope, request->sql.error};
    vv_scope_int(scope, "snapshot", part.snapshot);
    vv_scope_text(scope, "published", part.reading.table);
    VvDigest digest = {0};
    return (part.reading.structure > 0 ||
            add_columns(&sql, vv_model_table(model, part.reading.table))) &&
           vv_part_digest(sql.engine, model, &part, &digest, sql.error) &&
           vv_sql_run(&sql, SQL(snapshots, add_table, VV_INT("row_count", digest.rows),
                                VV_TEXT("digest", digest.hex))) &&
           add_sources(&sql, model, &part);
}

/* `row` is one of snapshots/stale. */
static void warn_of_delivery(VvMonitor *monitor, const Request *request, const VvTable *source,
                             const VarveRows *row) {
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

static VvOk warn_of_source(const Request *request, const VvTable *source) {
    const VvSql *sql = &request->sql;
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    g_autoptr(GTimeZone) zone = vv_zone_new(source->settings.time_zone);
    g_autoptr(VarveRows) stale =
        vv_sql_all(sql, SQL(snapshots, stale, VV_INT("snapshot", request->common.snapshot),
                            VV_TEXT("table_name", source->name),
                            VV_TIME("midnight", vv_time_from_local(request->day, zone))));
    while (vv_rows_next(stale, sql->error)) {
        if (source->derived == NULL) { /* which has a delivery only when an input changes */
            warn_of_delivery(monitor, request, source, stale);
        }
    }
    if (source->settings.mode == VV_OVERWRITE) {
        vv_notify(monitor, VARVE_WARNING, "give it mode: reload, which keeps the history",
                  "table %s has mode: overwrite, which is refused once a snapshot uses it",
                  source->name);
    }
    return vv_rows_ok(stale);
}

VarveRows *vv_snapshot_create(VvEngine *engine, const VvModel *model, VvOptions options,
                              VarveError *error) {
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    Request request = {
        .sql = {engine, NULL, error}, .model = model, .tables = tables, .sources = sources};
    bool done = read_request(&request, options);
    for (guint i = 0; done && i < sources->len; i++) {
        done = vv_horizon_check_question(sources->pdata[i], request.common.reading.at, VV_KNOWN_NOW,
                                         error);
    }
    done = done && add_snapshot(&request);
    for (guint i = 0; done && i < tables->len; i++) {
        done = add_part(&request, part_of(&request, i));
    }
    done =
        done && vv_snapshots_publish(engine, model, request.common.reading.structure, false, error);
    for (guint i = 0; done && i < sources->len; i++) {
        done = warn_of_source(&request, sources->pdata[i]);
    }
    return done ? vv_snapshot_list(engine, request.common.snapshot, error) : NULL;
}
