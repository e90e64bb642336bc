/* Builds a published table's query as one subquery per step: from, map, derive, where, columns. */
#include <inttypes.h>

#include "base/text.h"
#include "publish/contracts_steps.h"
#include "publish/sql_words.h"

typedef struct {
    VvSql sql;
    const VvPublished *published;
    VvBuildMode mode;
    GHashTable *tried;
    char *relation;    /* the steps so far */
    GPtrArray *names;  /* its columns */
    GPtrArray *absent; /* those that no load had brought */
    GPtrArray *later;  /* the VvRule that were taken from later versions */
} Builder;

static char *render(const Builder *builder, VvScope *scope, const char *name) {
    return vv_sql_render(&(VvSql){builder->sql.engine, scope, builder->sql.error}, name);
}

static char *whole_query(const Builder *builder, const char *relation) {
    g_autoptr(VvScope) scope = vv_scope_new(builder->sql.scope);
    vv_scope_sql(scope, "relation", relation);
    return render(builder, scope, "contracts/whole");
}

/* `column` may be NULL. */
static bool blame(const Builder *builder, const char *setting, const char *column) {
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
    return vv_hint(error, "mend the rule, or restate it in a new version if it is applied; a "
                          "column is text unless it has a `type`, and TRY_CAST skips bad values");
}

VarveRows *vv_describe_query(VvEngine *engine, const char *query, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    g_autofree char *text = vv_sql_render(&(VvSql){engine, scope, error}, "contracts/describe");
    return text != NULL ? vv_rows_detach(vv_engine_fetch_untrusted(engine, text, error), error)
                        : NULL;
}

static VarveRows *describe(const Builder *builder, const char *relation) {
    g_autofree char *query = relation != NULL ? whole_query(builder, relation) : NULL;
    return query != NULL ? vv_describe_query(builder->sql.engine, query, builder->sql.error) : NULL;
}

static bool evaluate(const Builder *builder, const char *relation, const VarveRows *columns) {
    g_autofree char *query = whole_query(builder, relation);
    if (query == NULL) {
        return false;
    }
    if (builder->tried != NULL && !g_hash_table_add(builder->tried, g_strdup(query))) {
        return true;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        vv_scope_name(vv_scope_item(scope, "evaluated"), "name", varve_rows_name(columns, i));
    }
    /* Run as text, so that a failure does not name the template. */
    g_autofree char *trial = render(builder, scope, "contracts/evaluate");
    return trial != NULL && vv_engine_run(builder->sql.engine, trial, NULL, builder->sql.error);
}

static VvScope *new_step(const Builder *builder) {
    VvScope *step = vv_scope_new(builder->sql.scope);
    vv_scope_sql(step, "relation", builder->relation);
    vv_scope_list(step, "outputs");
    vv_scope_list(step, "filters");
    return step;
}

static void output_column(VvScope *step, const char *name, const char *input) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", false);
    vv_scope_name(item, "input", input);
}

static void output_rule(VvScope *step, const char *name, const char *rule) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", true);
    vv_scope_sql(item, "rule", rule);
}

static bool take_step(Builder *builder, VvScope *step) {
    g_free(builder->relation);
    builder->relation = render(builder, step, "contracts/step");
    return builder->relation != NULL;
}

/* Rules are tried one by one, because a failure on a value ends the transaction. */
static bool try_rule(const Builder *builder, const char *rule, bool is_condition) {
    if (builder->mode < VV_BUILD_BOUND) {
        return true;
    }
    g_autoptr(VvScope) step = new_step(builder);
    output_rule(step, "_tried", rule);
    /* No aggregate can stand beside a plain column. */
    output_column(step, "_beside", builder->names->pdata[0]);
    g_autofree char *relation = render(builder, step, "contracts/step");
    g_autoptr(VarveRows) columns = describe(builder, relation);
    if (columns == NULL) {
        return false;
    }
    if (varve_rows_width(columns) != 2) {
        return vv_fail(builder->sql.error, VARVE_USAGE, "it gives more than one column");
    }
    if (is_condition && varve_rows_type(columns, 0) != VARVE_BOOLEAN) {
        return vv_fail(builder->sql.error, VARVE_USAGE, "it gives a value, not true or false");
    }
    return builder->mode != VV_BUILD_EVALUATED || evaluate(builder, relation, columns);
}

static bool name_tables(Builder *builder) {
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

static GPtrArray *names_of(const Builder *builder, const char *column) {
    const VvPublished *published = builder->published;
    return vv_model_column_names(published->model, published->shape->name, column);
}

static bool start_from_query(Builder *builder) {
    builder->relation = g_strdup(builder->published->content->from);
    g_autoptr(VarveRows) columns = describe(builder, builder->relation);
    if (columns == NULL ||
        (builder->mode == VV_BUILD_EVALUATED && !evaluate(builder, builder->relation, columns))) {
        return blame(builder, "from", NULL);
    }
    g_autoptr(VvScope) step = new_step(builder);
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        g_ptr_array_add(builder->names, g_strdup(varve_rows_name(columns, i)));
        output_column(step, varve_rows_name(columns, i), varve_rows_name(columns, i));
    }
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        g_autoptr(GPtrArray) others = names_of(builder, varve_rows_name(columns, i));
        for (guint n = 0; n < others->len; n++) {
            if (vv_names_find(builder->names, others->pdata[n]) < 0) {
                g_ptr_array_add(builder->names, g_strdup(others->pdata[n]));
                output_column(step, others->pdata[n], varve_rows_name(columns, i));
            }
        }
    }
    return take_step(builder, step);
}

static bool start(Builder *builder) {
    const VvPublished *published = builder->published;
    if (published->content->from_is_query) {
        vv_scope_name(builder->sql.scope, "alias", published->shape->name);
        return start_from_query(builder);
    }
    if (published->source == NULL) {
        vv_fail(builder->sql.error, VARVE_USAGE, "there is no stored table %s",
                published->content->from);
        blame(builder, "from", NULL);
        return vv_hint(builder->sql.error, "list it under `tables`, or name another in `from`");
    }
    vv_scope_name(builder->sql.scope, "alias", published->source->name);
    builder->relation = vv_published_stored(builder->sql.engine, published, published->source,
                                            builder->names, builder->absent, builder->sql.error);
    return builder->relation != NULL;
}

static bool fail_unknown(const Builder *builder, const char *setting, const char *column) {
    vv_fail(builder->sql.error, VARVE_USAGE, "`from` and `derive` give no such column");
    blame(builder, setting, column);
    g_autofree char *names = vv_join(builder->names, ", ");
    return vv_hint(builder->sql.error, "declare it in the stored table or derive it; there are: %s",
                   names);
}

/* Gives each rule's value to every name of its column, and passes the other columns on. */
static bool replace_columns(Builder *builder, const VvRule *const *rules, guint count) {
    g_autoptr(VvScope) step = new_step(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        const char *name = builder->names->pdata[i];
        guint r = 0;
        while (r < count && !vv_published_same_column(builder->published, rules[r]->name, name)) {
            r++;
        }
        if (r < count) {
            output_rule(step, name, rules[r]->value);
        } else {
            output_column(step, name, name);
        }
    }
    return take_step(builder, step);
}

static bool map_columns(Builder *builder) {
    const GPtrArray *map = builder->published->content->map;
    for (guint i = 0; i < map->len; i++) {
        const VvRule *rule = map->pdata[i];
        if (vv_names_find(builder->names, rule->name) < 0) {
            vv_fail(builder->sql.error, VARVE_USAGE, "`from` gives no such column");
            blame(builder, "map", rule->name);
            return vv_hint(builder->sql.error, "`map` changes a column; `derive` adds one");
        }
        if (!try_rule(builder, rule->value, false)) {
            return blame(builder, "map", rule->name);
        }
    }
    return map->len == 0 || replace_columns(builder, (const VvRule *const *)map->pdata, map->len);
}

static void add_derived_name(Builder *builder, const char *name) {
    const int absent = vv_names_find(builder->absent, name);
    if (absent >= 0) {
        g_ptr_array_remove_index(builder->absent, (guint)absent);
    }
    if (vv_names_find(builder->names, name) < 0) {
        g_ptr_array_add(builder->names, g_strdup(name));
    }
}

static bool derive_column(Builder *builder, const VvRule *rule) {
    if (!try_rule(builder, rule->value, false)) {
        return blame(builder, "derive", rule->name);
    }
    g_autoptr(GPtrArray) names = names_of(builder, rule->name);
    add_derived_name(builder, rule->name);
    for (guint i = 0; i < names->len; i++) {
        add_derived_name(builder, names->pdata[i]);
    }
    return replace_columns(builder, &rule, 1);
}

static bool derive_columns(Builder *builder) {
    const GPtrArray *derive = builder->published->content->derive;
    for (guint i = 0; i < derive->len; i++) {
        if (!derive_column(builder, derive->pdata[i])) {
            return false;
        }
    }
    return true;
}

static bool filter_rows(Builder *builder) {
    const char *where = builder->published->content->where;
    if (where == NULL) {
        return true;
    }
    if (!try_rule(builder, where, true)) {
        return blame(builder, "where", NULL);
    }
    g_autoptr(VvScope) step = new_step(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        output_column(step, builder->names->pdata[i], builder->names->pdata[i]);
    }
    vv_scope_sql(vv_scope_item(step, "filters"), "rule", where);
    return take_step(builder, step);
}

/* If older rules lack a column, it takes the earliest later rule, after those that this one uses.
 */
// NOLINTNEXTLINE(misc-no-recursion): each call takes another rule
static bool borrow_later_rule(Builder *builder, const char *column) {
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

static bool select_columns(Builder *builder) {
    const GPtrArray *columns = builder->published->shape->columns;
    for (guint i = 0; i < columns->len; i++) {
        if (!borrow_later_rule(builder, columns->pdata[i])) {
            return false;
        }
    }
    g_autoptr(VvScope) step = new_step(builder);
    for (guint i = 0; i < columns->len; i++) {
        const int input = vv_names_find(builder->names, columns->pdata[i]);
        if (input < 0) {
            return fail_unknown(builder, "column", columns->pdata[i]);
        }
        output_column(step, columns->pdata[i], builder->names->pdata[input]);
    }
    return take_step(builder, step);
}

char *vv_published_query(VvEngine *engine, const VvPublished *published, VvBuildMode mode,
                         GHashTable *tried, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autoptr(GPtrArray) names = vv_strings_new();
    g_autoptr(GPtrArray) absent = vv_strings_new();
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    Builder builder = {{engine, scope, error}, published, mode, tried, NULL, names, absent, later};
    vv_scope_flag(scope, "forgives", mode == VV_BUILD_FORGIVING);
    const bool built = name_tables(&builder) && start(&builder) && map_columns(&builder) &&
                       derive_columns(&builder) && filter_rows(&builder) &&
                       select_columns(&builder);
    g_autofree char *relation = builder.relation;
    return built ? whole_query(&builder, relation) : NULL;
}
