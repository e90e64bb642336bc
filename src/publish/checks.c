#include "publish/checks.h"

#include <inttypes.h>

#include "history/table_scope.h"
#include "history/viewpoint.h"

static void describe_check(VvScope *scope, const VvTable *table, guint index) {
    const char *condition = table->check_conditions->pdata[index];
    g_autofree char *reason = g_strdup_printf(
        "check %s failed: %s", (const char *)table->check_names->pdata[index], condition);
    vv_scope_sql(scope, "condition", condition);
    vv_scope_text(scope, "reason", g_strchomp(reason));
}

static bool blame(const VvSql *sql, const VvTable *table, guint index) {
    VarveError *error = sql->error;
    if (atomic_load(&vv_engine_monitor(sql->engine)->interrupted)) {
        return false;
    }
    /* What follows the first line quotes SQL that the user did not write. */
    g_strdelimit(error->message, "\n", '\0');
    vv_fail(error, VARVE_USAGE, "table %s: check %s: %s", table->name,
            (const char *)table->check_names->pdata[index], error->message);
    return vv_hint(error, "write one condition on the columns of a row, without a subquery; to "
                          "compare a text column as a number, give it a `type` or CAST it");
}

/* Runs `probe`, a query that yields no rows and whose first column must be a boolean. */
static bool try_check(const VvSql *sql, const char *probe, const VvTable *table, guint index) {
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    describe_check(scope, table, index);
    g_autofree char *query = vv_sql_render(&(VvSql){sql->engine, scope, sql->error}, probe);
    g_autoptr(VarveRows) rows =
        query != NULL ? vv_engine_fetch_untrusted(sql->engine, query, sql->error) : NULL;
    if (rows == NULL) {
        return blame(sql, table, index);
    }
    if (varve_rows_width(rows) != 1 || varve_rows_type(rows, 0) != VARVE_BOOLEAN) {
        vv_fail(sql->error, VARVE_USAGE, "it gives a value, not true or false");
        return blame(sql, table, index);
    }
    return true;
}

bool vv_checks_parse(VvEngine *engine, const VvTable *table, VarveError *error) {
    for (guint i = 0; i < table->check_names->len; i++) {
        if (!try_check(&(VvSql){engine, NULL, error}, "checks/parse", table, i)) {
            return false;
        }
    }
    return true;
}

bool vv_checks_define(const VvSql *sql, const VvTable *table) {
    vv_scope_list(sql->scope, "checks");
    for (guint i = 0; vv_table_has_had_load(table) && i < table->check_names->len; i++) {
        if (!try_check(sql, "checks/probe", table, i)) {
            return false;
        }
        describe_check(vv_scope_item(sql->scope, "checks"), table, i);
    }
    return true;
}

static void warn_of_check(VvEngine *engine, VvScope *scope, const VvTable *table, guint index) {
    VvMonitor *monitor = vv_engine_monitor(engine);
    const char *name = table->check_names->pdata[index];
    VarveError error = {0};
    int64_t failing = 0;
    describe_check(scope, table, index);
    if (!vv_sql_int(&(VvSql){engine, scope, &error}, "checks/count", &failing)) {
        vv_notify(monitor, VARVE_WARNING, NULL, "%s: check %s was not evaluated: %s", table->name,
                  name, error.message);
    } else if (failing > 0) {
        g_autofree char *hint =
            g_strdup_printf("see the view %s.%s_errors", table->schema, table->name);
        vv_notify(monitor, VARVE_WARNING, hint, "%s: %" PRId64 " current %s the check %s",
                  table->name, failing, failing == 1 ? "row fails" : "rows fail", name);
    }
}

void vv_checks_warn(VvEngine *engine, const VvTable *table) {
    if (table->check_names->len == 0 || !vv_table_has_had_load(table)) {
        return;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    VarveError unused = {0};
    vv_scope_knowledge(&(VvSql){engine, scope, &unused}, table, VV_KNOWN_NOW);
    for (guint i = 0; i < table->check_names->len; i++) {
        warn_of_check(engine, scope, table, i);
    }
}
