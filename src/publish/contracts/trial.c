/* Tries rules on the engine, one by one, so that a failure names its rule. */
#include <inttypes.h>

#include "publish/contracts/builder.h"

bool vv_builder_blame(const VvBuilder *builder, const char *setting, const char *column) {
    VarveError *error = builder->sql.error;
    const VvReading *reading = &builder->published->reading;
    if (vv_was_interrupted(builder->sql.engine)) {
        return false;
    }
    g_autofree char *rules =
        reading->rules != reading->structure
            ? g_strdup_printf(" under the rules of version %" PRId64, reading->rules)
            : g_strdup("");
    /* What follows the first line quotes SQL that the user did not write. */
    g_strdelimit(error->message, "\n", '\0');
    vv_fail(error, VARVE_USAGE, "contract version %" PRId64 "%s, table %s, %s%s%s: %s",
            reading->structure, rules, reading->table, setting, column != NULL ? " " : "",
            column != NULL ? column : "", error->message);
    return vv_hint(error,
                   "mend the rule, or restate it in a new version if it is applied; a "
                   "column is text unless it has a `type`, and %s",
                   vv_is_postgres(builder->sql.engine) ? "a name with capitals needs double quotes"
                                                       : "TRY_CAST skips bad values");
}

static VvOk evaluate(const VvBuilder *builder, const char *query, const VarveRows *columns) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        g_autofree char *name = g_strdup_printf("c%zu", i + 1);
        vv_scope_name(vv_list_shape_column(scope, "evaluated", columns, i), "name", name);
    }
    /* Run as text, so that a failure does not name the template. */
    g_autofree char *trial = vv_builder_render(builder, scope, SQL(contracts, evaluate));
    g_autoptr(VarveRows) result =
        trial != NULL
            ? vv_rows_detach(vv_engine_fetch(builder->sql.engine, trial, builder->sql.error),
                             builder->sql.error)
            : NULL;
    return result != NULL;
}

static char *trial_key(const VvBuilder *builder, const char *query, bool is_condition) {
    return g_strdup_printf("%d %d %s", (int)builder->mode, is_condition, query);
}

static bool has_passed(const VvBuilder *builder, const char *key) {
    return builder->tried != NULL && g_hash_table_contains(builder->tried, key);
}

/* What follows once `query` is known to bind. */
static VvOk finish_trial(const VvBuilder *builder, const char *query, const VarveRows *columns,
                         const char *key) {
    const VvSql *sql = &builder->sql;
    if ((builder->tried != NULL && !vv_contracts_check_bound(sql->engine, query, sql->error)) ||
        (builder->mode == VV_BUILD_EVALUATED && !evaluate(builder, query, columns))) {
        return false;
    }
    if (builder->tried != NULL) {
        g_hash_table_add(builder->tried, g_strdup(key));
    }
    return true;
}

VarveRows *vv_builder_try_from(const VvBuilder *builder) {
    g_autofree char *query = vv_builder_whole(builder, builder->relation);
    g_autoptr(VarveRows) columns =
        query != NULL ? vv_describe_query(builder->sql.engine, query, builder->sql.error) : NULL;
    if (columns == NULL) {
        return NULL;
    }
    g_autofree char *key = trial_key(builder, query, false);
    return has_passed(builder, key) || finish_trial(builder, query, columns, key)
               ? g_steal_pointer(&columns)
               : NULL;
}

static char *rule_query(const VvBuilder *builder, const char *rule) {
    g_autoptr(VvScope) step = vv_step_new(builder);
    vv_step_rule(step, "_tried", rule);
    /* No aggregate can stand beside a plain column. */
    vv_step_column(step, "_beside", builder->names->pdata[0]);
    g_autofree char *relation = vv_builder_render(builder, step, SQL(contracts, step));
    return relation != NULL ? vv_builder_whole(builder, relation) : NULL;
}

static VvOk check_result(const VarveRows *columns, bool is_condition, VarveError *error) {
    if (varve_rows_width(columns) != 2) {
        return vv_fail(error, VARVE_USAGE, "it gives more than one column");
    }
    return !is_condition || varve_rows_type(columns, 0) == VARVE_BOOLEAN ||
           vv_fail(error, VARVE_USAGE, "it gives a value, not true or false");
}

VvOk vv_builder_try_rule(const VvBuilder *builder, const char *rule, bool is_condition) {
    if (builder->mode < VV_BUILD_BOUND) {
        return true;
    }
    g_autofree char *query = rule_query(builder, rule);
    if (query == NULL) {
        return false;
    }
    g_autofree char *key = trial_key(builder, query, is_condition);
    if (has_passed(builder, key)) {
        return true;
    }
    g_autoptr(VarveRows) columns =
        vv_describe_query(builder->sql.engine, query, builder->sql.error);
    return columns != NULL && check_result(columns, is_condition, builder->sql.error) &&
           finish_trial(builder, query, columns, key);
}
