/* Builds a published table's query as one subquery per step: from, map, derive, where, columns. */
#include "base/sql/words.h"
#include "base/text.h"
#include "publish/contracts/builder.h"

char *vv_builder_render(const VvBuilder *builder, VvScope *scope, VvStatement name) {
    return vv_sql_render(&(VvSql){builder->sql.engine, scope, builder->sql.error}, name);
}

char *vv_builder_whole(const VvBuilder *builder, const char *relation) {
    g_autoptr(VvScope) scope = vv_scope_new(builder->sql.scope);
    vv_scope_sql(scope, "relation", relation);
    return vv_builder_render(builder, scope, SQL(contracts, whole));
}

VvScope *vv_step_new(const VvBuilder *builder) {
    VvScope *step = vv_scope_new(builder->sql.scope);
    vv_scope_sql(step, "relation", builder->relation);
    vv_scope_list(step, "outputs");
    vv_scope_list(step, "filters");
    vv_scope_flag(step, "renames", false);
    return step;
}

void vv_step_column(VvScope *step, const char *name, const char *input) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", false);
    vv_scope_name(item, "input", input);
}

void vv_step_rule(VvScope *step, const char *name, const char *rule) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", true);
    vv_scope_sql(item, "rule", rule);
}

static bool take_step(VvBuilder *builder, VvScope *step) {
    g_free(builder->relation);
    builder->relation = vv_builder_render(builder, step, SQL(contracts, step));
    return builder->relation != NULL;
}

static VvOk name_tables(VvBuilder *builder) {
    g_autoptr(GPtrArray) tables = vv_published_named_tables(builder->published);
    vv_scope_list(builder->sql.scope, "tables");
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *table = tables->pdata[i];
        g_autofree char *body = vv_published_stored(builder->sql.engine, builder->published, table,
                                                    NULL, NULL, builder->sql.error);
        if (body == NULL) {
            return false;
        }
        VvScope *item = vv_scope_item(builder->sql.scope, "tables");
        vv_scope_name(item, "name", table->name);
        vv_scope_sql(item, "body", body);
    }
    return true;
}

static GPtrArray *names_of(const VvBuilder *builder, const char *column) {
    const VvPublished *published = builder->published;
    return vv_model_column_names(published->model, published->shape->name, column);
}

/* A star over a join may repeat a name. DuckDB lets the first column keep it; a server needs the
 * others renamed. */
static void pass_columns_on(VvBuilder *builder, VvScope *step, const VarveRows *columns) {
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        const char *name = varve_rows_name(columns, i);
        g_autofree char *repeat = g_strdup_printf("_repeated_%zu", i + 1);
        const bool is_repeat = vv_names_find(builder->names, name) >= 0;
        vv_scope_name(vv_scope_item(step, "inputs"), "name", is_repeat ? repeat : name);
        if (is_repeat) {
            vv_scope_flag(step, "renames", true);
        } else {
            g_ptr_array_add(builder->names, g_strdup(name));
            vv_step_column(step, name, name);
        }
    }
}

static VvOk start_from_query(VvBuilder *builder) {
    builder->relation = g_strdup(builder->published->content->from);
    g_autoptr(VarveRows) columns = vv_builder_try_from(builder);
    if (columns == NULL) {
        return vv_builder_blame(builder, "from", NULL);
    }
    g_autoptr(VvScope) step = vv_step_new(builder);
    pass_columns_on(builder, step, columns);
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        g_autoptr(GPtrArray) others = names_of(builder, varve_rows_name(columns, i));
        for (guint n = 0; n < others->len; n++) {
            if (vv_names_find(builder->names, others->pdata[n]) < 0) {
                g_ptr_array_add(builder->names, g_strdup(others->pdata[n]));
                vv_step_column(step, others->pdata[n], varve_rows_name(columns, i));
            }
        }
    }
    return take_step(builder, step);
}

static VvOk start(VvBuilder *builder) {
    const VvPublished *published = builder->published;
    if (published->content->from_is_query) {
        vv_scope_name(builder->sql.scope, "alias", published->shape->name);
        return start_from_query(builder);
    }
    if (published->source == NULL) {
        vv_fail(builder->sql.error, VARVE_USAGE, "there is no stored table %s",
                published->content->from);
        vv_builder_blame(builder, "from", NULL);
        return vv_hint(builder->sql.error, "list it under `tables`, or name another in `from`");
    }
    vv_scope_name(builder->sql.scope, "alias", published->source->name);
    builder->relation = vv_published_stored(builder->sql.engine, published, published->source,
                                            builder->names, builder->absent, builder->sql.error);
    return builder->relation != NULL;
}

static bool fail_unknown(const VvBuilder *builder, const char *setting, const char *column) {
    vv_fail(builder->sql.error, VARVE_USAGE, "`from` and `derive` give no such column");
    vv_builder_blame(builder, setting, column);
    g_autofree char *names = vv_join(builder->names, ", ");
    return vv_hint(builder->sql.error, "declare it in the stored table or derive it; there are: %s",
                   names);
}

/* Gives each rule's value to every name of its column, and passes the other columns on. */
static bool replace_columns(VvBuilder *builder, const VvRule *const *rules, guint count) {
    g_autoptr(VvScope) step = vv_step_new(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        const char *name = builder->names->pdata[i];
        guint r = 0;
        while (r < count && !vv_published_same_column(builder->published, rules[r]->name, name)) {
            r++;
        }
        if (r < count) {
            vv_step_rule(step, name, rules[r]->value);
        } else {
            vv_step_column(step, name, name);
        }
    }
    return take_step(builder, step);
}

static VvOk map_columns(VvBuilder *builder) {
    const GPtrArray *map = builder->published->content->map;
    for (guint i = 0; i < map->len; i++) {
        const VvRule *rule = map->pdata[i];
        if (vv_names_find(builder->names, rule->name) < 0) {
            vv_fail(builder->sql.error, VARVE_USAGE, "`from` gives no such column");
            vv_builder_blame(builder, "map", rule->name);
            return vv_hint(builder->sql.error, "`map` changes a column; `derive` adds one");
        }
        if (!vv_builder_try_rule(builder, rule->value, false)) {
            return vv_builder_blame(builder, "map", rule->name);
        }
    }
    return map->len == 0 || replace_columns(builder, (const VvRule *const *)map->pdata, map->len);
}

static void add_derived_name(VvBuilder *builder, const char *name) {
    const int absent = vv_names_find(builder->absent, name);
    if (absent >= 0) {
        g_ptr_array_remove_index(builder->absent, (guint)absent);
    }
    if (vv_names_find(builder->names, name) < 0) {
        g_ptr_array_add(builder->names, g_strdup(name));
    }
}

static VvOk derive_column(VvBuilder *builder, const VvRule *rule) {
    if (!vv_builder_try_rule(builder, rule->value, false)) {
        return vv_builder_blame(builder, "derive", rule->name);
    }
    g_autoptr(GPtrArray) names = names_of(builder, rule->name);
    add_derived_name(builder, rule->name);
    for (guint i = 0; i < names->len; i++) {
        add_derived_name(builder, names->pdata[i]);
    }
    return replace_columns(builder, &rule, 1);
}

static VvOk derive_columns(VvBuilder *builder) {
    const GPtrArray *derive = builder->published->content->derive;
    for (guint i = 0; i < derive->len; i++) {
        if (!derive_column(builder, derive->pdata[i])) {
            return false;
        }
    }
    return true;
}

static VvOk filter_rows(VvBuilder *builder) {
    const char *where = builder->published->content->where;
    if (where == NULL) {
        return true;
    }
    if (!vv_builder_try_rule(builder, where, true)) {
        return vv_builder_blame(builder, "where", NULL);
    }
    g_autoptr(VvScope) step = vv_step_new(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        vv_step_column(step, builder->names->pdata[i], builder->names->pdata[i]);
    }
    vv_scope_sql(vv_scope_item(step, "filters"), "rule", where);
    return take_step(builder, step);
}

/* If older rules lack a column, it takes the earliest later rule, after those that this one uses.
 */
// NOLINTNEXTLINE(misc-no-recursion): each call takes another rule
static VvOk borrow_later_rule(VvBuilder *builder, const char *column) {
    if (vv_names_find(builder->names, column) >= 0 && vv_names_find(builder->absent, column) < 0) {
        return true;
    }
    const VvRule *rule = vv_published_later_rule(builder->published, column);
    if (rule == NULL || g_ptr_array_find(builder->later, rule, NULL)) {
        return true;
    }
    g_ptr_array_add(builder->later, (void *)rule);
    g_autoptr(GPtrArray) words = vv_sql_words(rule->value);
    for (guint i = 0; i < words->len; i++) {
        const GPtrArray *parts = ((const VvWord *)words->pdata[i])->parts;
        if (parts->len > 0 && !borrow_later_rule(builder, parts->pdata[parts->len - 1])) {
            return false;
        }
    }
    return derive_column(builder, rule);
}

static VvOk select_columns(VvBuilder *builder) {
    const GPtrArray *columns = builder->published->shape->columns;
    for (guint i = 0; i < columns->len; i++) {
        if (!borrow_later_rule(builder, columns->pdata[i])) {
            return false;
        }
    }
    g_autoptr(VvScope) step = vv_step_new(builder);
    for (guint i = 0; i < columns->len; i++) {
        const int input = vv_names_find(builder->names, columns->pdata[i]);
        if (input < 0) {
            return fail_unknown(builder, "column", columns->pdata[i]);
        }
        vv_step_column(step, columns->pdata[i], builder->names->pdata[input]);
    }
    return take_step(builder, step);
}

char *vv_published_query(VvEngine *engine, const VvPublished *published, VvBuildMode mode,
                         GHashTable *tried, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autoptr(GPtrArray) names = vv_strings_new();
    g_autoptr(GPtrArray) absent = vv_strings_new();
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    VvBuilder builder = {
        {engine, scope, error}, published, mode, tried, NULL, names, absent, later};
    vv_scope_flag(scope, "forgives", mode == VV_BUILD_FORGIVING);
    const bool built = name_tables(&builder) && start(&builder) && map_columns(&builder) &&
                       derive_columns(&builder) && filter_rows(&builder) &&
                       select_columns(&builder);
    g_autofree char *relation = builder.relation;
    return built ? vv_builder_whole(&builder, relation) : NULL;
}
