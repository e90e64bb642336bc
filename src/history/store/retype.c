/* The embedded DuckDB judges and converts the values for every engine, since no two engines cast
 * alike. A server sends it the column's distinct values, and gets back what each becomes. */
#include "history/store/retype.h"

#include "base/text.h"
#include "engine/cells.h"
#include "engine/embedded.h"
#include "history/store/dependants.h"
#include "history/store/table_scope.h"
#include "history/store/tuning.h"

typedef struct {
    VvSql sql;
    VvSql judge; /* the same on the embedded engine */
    const VvTable *table;
    const VvColumn *column, *source;
} Retype;

VvOk vv_storage_aim(const VvSql *sql, const char *part) {
    g_autofree char *tag = g_strdup_printf("{{%s}}", part);
    g_autofree char *name =
        vv_template_render_text(vv_engine_dialect(sql->engine)->name, tag, sql->scope, sql->error);
    if (name == NULL) {
        return false;
    }
    vv_scope_sql(sql->scope, "target", name);
    return true;
}

VvOk vv_storage_release(const VvSql *sql, const VvTable *table, const char *part) {
    g_autofree char *stem = vv_table_stem(table);
    g_autofree char *name = g_strconcat(stem, "__", part, NULL);
    return vv_dependants_set_aside(sql->engine, "varve_store", name, sql->error);
}

static bool is_on_server(const Retype *retype) {
    return retype->sql.engine != retype->judge.engine;
}

/* Makes {{values}} a relation of the embedded engine that has the target's values. */
static VvOk gather_values(const Retype *retype) {
    if (!is_on_server(retype)) {
        return vv_sql_define(&retype->judge, "values", SQL(storage, own_values));
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(&retype->sql, SQL(storage, distinct_values));
    return rows != NULL && vv_cells_fill(retype->judge.engine, rows, retype->sql.error) &&
           vv_sql_define(&retype->judge, "values", SQL(storage, fetched_values));
}

/* Refuses the change if `query` finds a value. */
static VvOk refuse_any(const Retype *retype, VvStatement query, const char *consequence) {
    VarveError *error = retype->sql.error;
    g_autoptr(VarveRows) rows = vv_sql_all(&retype->judge, query);
    if (rows == NULL) {
        return false;
    }
    if (!varve_rows_next(rows, error)) {
        return error->status == VARVE_OK;
    }
    g_autofree char *value = vv_excerpt(varve_rows_text(rows, 0, NULL), -1);
    const VvTypeText old_type = vv_type_text(retype->source->type);
    vv_fail(error, VARVE_USAGE,
            "table %s, column %s: the type cannot change from %s to %s: the stored value %s %s",
            retype->table->name, retype->column->name, old_type.text,
            vv_type_text(retype->column->type).text, value, consequence);
    return vv_hint(error, "keep `type: %s`, or choose a type that holds every value exactly",
                   old_type.text);
}

/* Loads read a time without an offset in the table's zone, and a cast would read it in UTC. */
static bool would_shift_times(const Retype *retype) {
    const char *zone = retype->table->settings.time_zone;
    return retype->column->type.kind == VARVE_TIMESTAMP && zone != NULL &&
           !g_str_equal(zone, "UTC");
}

static VvOk check_values(const Retype *retype) {
    return gather_values(retype) &&
           refuse_any(retype, SQL(storage, lost_value),
                      would_shift_times(retype)
                          ? "would be read in UTC, not in the table's time_zone"
                          : "would not survive");
}

static VvOk check_partitions(const Retype *retype) {
    g_autoptr(GPtrArray) partition = vv_table_partition(retype->table);
    return vv_names_find(partition, retype->column->name) < 0 ||
           refuse_any(retype, SQL(storage, moved_partition),
                      "would no longer match the partition that earlier deliveries spoke for");
}

/* Lists the target's columns as they are now, which is between two definitions. */
static VvOk describe_layout(const Retype *retype) {
    g_autoptr(VarveRows) rows = vv_sql_all(&retype->sql, SQL(storage, layout));
    vv_scope_list(retype->sql.scope, "layout");
    for (size_t i = 0; rows != NULL && i < varve_rows_width(rows); i++) {
        const char *name = varve_rows_name(rows, i);
        VvScope *item = vv_scope_item(retype->sql.scope, "layout");
        vv_scope_name(item, "field", name);
        vv_scope_flag(item, "is_subject", vv_name_equal(name, retype->column->stored));
    }
    return rows != NULL;
}

/* Follows gather_values for the same part. */
static VvOk bring_conversions(const Retype *retype) {
    return !is_on_server(retype) || vv_sql_bring(&retype->sql, SQL(storage, conversions), NULL);
}

static VvOk change_type(const Retype *retype, const char *part) {
    const VvSql *sql = &retype->sql;
    return bring_conversions(retype) && (!is_on_server(retype) || describe_layout(retype)) &&
           vv_storage_release(sql, retype->table, part) &&
           vv_sql_run(sql, SQL(storage, prepare_change)) &&
           vv_sql_run(sql, SQL(storage, fill_change)) &&
           vv_sql_run(sql, SQL(storage, change_type)) &&
           vv_sql_run(sql, SQL(storage, finish_change));
}

static VvOk check_part(const Retype *retype, const char *part) {
    return vv_storage_aim(&retype->sql, part) && check_values(retype);
}

/* The keys outlive their versions, so they may hold further values. */
static VvOk retype_in_place(const Retype *retype) {
    return check_part(retype, "versions") && change_type(retype, "versions") &&
           (!vv_table_is_key(retype->table, retype->column) ||
            (check_part(retype, "keys") && check_partitions(retype) &&
             change_type(retype, "keys")));
}

static VvOk check_all(const Retype *retype) {
    return check_part(retype, "versions") &&
           (!vv_table_is_key(retype->table, retype->column) ||
            (check_part(retype, "keys") && check_partitions(retype)));
}

static VvOk check_rows(const Retype *retype, VvStatement rows) {
    return vv_sql_define(&retype->sql, "target", rows) && check_values(retype) &&
           check_partitions(retype);
}

static VvOk check_standing(const Retype *retype) {
    return check_rows(retype, SQL(storage, standing_rows)) &&
           (!vv_table_is_key(retype->table, retype->column) ||
            check_rows(retype, SQL(storage, standing_keys)));
}

static VvOk fill_part(const Retype *retype, const char *part) {
    return vv_storage_aim(&retype->sql, part) && gather_values(retype) &&
           bring_conversions(retype) && vv_sql_run(&retype->sql, SQL(storage, fill_successor));
}

static VvOk fill_versions(const Retype *retype) {
    return fill_part(retype, "versions");
}

static VvOk fill_keys(const Retype *retype) {
    return fill_part(retype, "keys");
}

VvOk vv_storage_retype(const VvSql *sql, const VvTable *table, const VvColumn *column,
                       const VvColumn *source, VvRetypeStep step) {
    static bool (*const STEPS[])(const Retype *) = {[VV_RETYPE_IN_PLACE] = retype_in_place,
                                                    [VV_CHECK_ALL_VALUES] = check_all,
                                                    [VV_CHECK_STANDING_VALUES] = check_standing,
                                                    [VV_FILL_VERSIONS] = fill_versions,
                                                    [VV_FILL_KEYS] = fill_keys};
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    VvEngine *embedded = vv_engine_embedded(sql->engine, sql->error);
    if (embedded == NULL) {
        return false;
    }
    const Retype retype = {
        {sql->engine, scope, sql->error}, {embedded, scope, sql->error}, table, column, source};
    VvColumn judged = *column;
    judged.stored = source->stored;
    vv_scope_add_column(scope, "stored", sql->engine, table, source);
    vv_scope_add_column(scope, "judged", embedded, table, &judged);
    vv_scope_add_column(scope, "subject", sql->engine, table, column);
    vv_scope_sql(scope, "old_type", vv_engine_type(embedded, source->type).text);
    vv_scope_flag(scope, "loses_all", would_shift_times(&retype));
    return STEPS[step](&retype);
}
