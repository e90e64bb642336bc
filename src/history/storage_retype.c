#include "history/storage_retype.h"

#include "base/text.h"
#include "history/table_scope.h"

typedef struct {
    VvSql sql;
    const VvTable *table;
    const VvColumn *column;
    VvType old_type;
} Retype;

bool vv_storage_aim(const VvSql *sql, const char *part) {
    g_autofree char *tag = g_strdup_printf("{{%s}}", part);
    g_autofree char *name =
        vv_template_render_text(vv_engine_dialect(sql->engine)->name, tag, sql->scope, sql->error);
    if (name == NULL) {
        return false;
    }
    vv_scope_sql(sql->scope, "target", name);
    return true;
}

/* Refuses the change if `query` finds a value. */
static bool refuse_any(const Retype *retype, const char *query, const char *consequence) {
    VarveError *error = retype->sql.error;
    g_autoptr(VarveRows) rows = vv_sql_all(&retype->sql, query);
    if (rows == NULL) {
        return false;
    }
    if (!varve_rows_next(rows, error)) {
        return error->status == VARVE_OK;
    }
    g_autofree char *value = vv_excerpt(varve_rows_text(rows, 0, NULL), -1);
    const VvTypeText old_type = vv_type_text(retype->old_type);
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

static bool check_values(const Retype *retype, const char *part) {
    const bool shifts = would_shift_times(retype);
    vv_scope_flag(retype->sql.scope, "loses_all", shifts);
    return vv_storage_aim(&retype->sql, part) &&
           refuse_any(retype, "storage/lost_value",
                      shifts ? "would be read in UTC, not in the table's time_zone"
                             : "would not survive");
}

static bool check_partitions(const Retype *retype) {
    g_autoptr(GPtrArray) partition = vv_table_partition(retype->table);
    return vv_names_find(partition, retype->column->name) < 0 ||
           refuse_any(retype, "storage/moved_partition",
                      "would no longer match the partition that earlier deliveries spoke for");
}

static bool convert(const Retype *retype, const char *part) {
    return vv_storage_aim(&retype->sql, part) && vv_sql_run(&retype->sql, "storage/change_type");
}

bool vv_storage_retype(const VvSql *sql, const VvTable *table, const VvColumn *column,
                       VvType old_type) {
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    const Retype retype = {{sql->engine, scope, sql->error}, table, column, old_type};
    vv_scope_add_column(scope, "subject", sql->engine, table, column);
    vv_scope_sql(scope, "old_type", vv_engine_type(sql->engine, old_type).text);
    if (!check_values(&retype, "versions") || !convert(&retype, "versions")) {
        return false;
    }
    /* The keys outlive their versions, so they may hold further values. */
    return !vv_table_is_key(table, column) ||
           (check_values(&retype, "keys") && check_partitions(&retype) && convert(&retype, "keys"));
}
