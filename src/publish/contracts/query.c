/* Builds a published table's query as one subquery per step: from, map, derive, where, columns.
 * Each rule can be tried on the steps before it, so that a failure names its rule. */
#include <inttypes.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "history/ask/ask.h"
#include "publish/contracts/published.h"

typedef struct {
    VvSql sql; /* its scope has `tables`, `alias` and `forgives` */
    const VvPublished *published;
    VvBuildMode mode;
    GHashTable *tried;
    char *relation;    /* the steps so far */
    GPtrArray *names;  /* its columns */
    GPtrArray *absent; /* those that no load had brought */
    GPtrArray *later;  /* the VvRule that were taken from later versions */
} Builder;

/* `relation` with the stored tables that it names. */
static char *whole_query(const Builder *builder, const char *relation) {
    return vv_sql_render(&builder->sql, SQL(contracts, whole, VV_SQL("relation", relation)));
}

/* The lists of contracts/step, still empty. */
static VvScope *step_new(const Builder *builder) {
    VvScope *step = vv_scope_new(builder->sql.scope);
    vv_scope_list(step, "outputs");
    vv_scope_list(step, "filters");
    vv_scope_flag(step, "renames", false);
    return step;
}

static void step_column(VvScope *step, const char *name, const char *input) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", false);
    vv_scope_name(item, "input", input);
}

/* TRY takes no window function, and on DuckDB the attempt would abort the transaction. */
static void bind_rule(VvScope *item, const char *rule) {
    g_autoptr(GPtrArray) words = vv_sql_words(rule);
    vv_scope_sql(item, "rule", rule);
    for (guint i = 0; i < words->len; i++) {
        if (vv_word_is(words, i, "over")) {
            vv_scope_flag(item, "forgives", false);
        }
    }
}

static void step_rule(VvScope *step, const char *name, const char *rule) {
    VvScope *item = vv_scope_item(step, "outputs");
    vv_scope_name(item, "name", name);
    vv_scope_flag(item, "has_rule", true);
    bind_rule(item, rule);
}

static char *render_step(const Builder *builder, VvScope *step) {
    return vv_sql_render(&(VvSql){builder->sql.engine, step, builder->sql.error},
                         SQL(contracts, step, VV_SQL("relation", builder->relation)));
}

static VvOk take_step(Builder *builder, VvScope *step) {
    char *relation = render_step(builder, step);
    g_free(builder->relation);
    builder->relation = relation;
    return relation != NULL;
}

/* Turns the error into one about a setting of the contract. `column` may be NULL. */
static bool blame(const Builder *builder, const char *setting, const char *column) {
    const VvReading *reading = &builder->published->reading;
    g_autofree char *rules =
        reading->rules != reading->structure
            ? g_strdup_printf(" under the rules of version %" PRId64, reading->rules)
            : g_strdup("");
    g_autofree char *hint = g_strconcat(
        "mend the rule, or restate it in a new version if it is applied; a column is text unless "
        "it has a `type`, and ",
        vv_engine_dialect(builder->sql.engine)->has_try_cast
            ? "TRY_CAST skips bad values"
            : "a name with capitals needs double quotes",
        NULL);
    return vv_query_blame(&builder->sql, VARVE_USAGE, hint,
                          "contract version %" PRId64 "%s, table %s, %s%s%s", reading->structure,
                          rules, reading->table, setting, column != NULL ? " " : "",
                          column != NULL ? column : "");
}

static VvOk evaluate(const Builder *builder, const char *query, const VarveRows *columns) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_shape_add_columns(scope, "evaluated", columns, true);
    g_autoptr(VarveRows) result =
        vv_query_run(&(VvSql){builder->sql.engine, scope, builder->sql.error},
                     SQL(contracts, evaluate, VV_SQL("query", query)));
    return result != NULL;
}

static char *trial_key(const Builder *builder, const char *query, bool is_condition) {
    return g_strdup_printf("%d %d %s", (int)builder->mode, is_condition, query);
}

static bool has_passed(const Builder *builder, const char *key) {
    return builder->tried != NULL && g_hash_table_contains(builder->tried, key);
}

/* What follows once `query` is known to bind. */
static VvOk finish_trial(const Builder *builder, const char *query, const VarveRows *columns,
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

/* Tries the query in `from`, which is the relation. Gives its columns in every mode. */
static VarveRows *try_from(const Builder *builder) {
    g_autofree char *query = whole_query(builder, builder->relation);
    g_autoptr(VarveRows) columns =
        query != NULL ? vv_query_describe(builder->sql.engine, query, builder->sql.error) : NULL;
    if (columns == NULL) {
        return NULL;
    }
    g_autofree char *key = trial_key(builder, query, false);
    return has_passed(builder, key) || finish_trial(builder, query, columns, key)
               ? g_steal_pointer(&columns)
               : NULL;
}

static char *rule_query(const Builder *builder, const char *rule) {
    g_autoptr(VvScope) step = step_new(builder);
    step_rule(step, "_tried", rule);
    /* No aggregate can stand beside a plain column. */
    step_column(step, "_beside", builder->names->pdata[0]);
    g_autofree char *relation = render_step(builder, step);
    return relation != NULL ? whole_query(builder, relation) : NULL;
}

static VvOk check_result(const VarveRows *columns, bool is_condition, VarveError *error) {
    if (varve_rows_width(columns) != 2) {
        return vv_fail(error, VARVE_USAGE, "it gives more than one column");
    }
    return !is_condition || varve_rows_type(columns, 0) == VARVE_BOOLEAN ||
           vv_fail(error, VARVE_USAGE, "it gives a value, not true or false");
}

/* Tries a rule on the steps so far, as thoroughly as the mode asks. */
static VvOk try_rule(const Builder *builder, const char *rule, bool is_condition) {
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
        vv_query_describe(builder->sql.engine, query, builder->sql.error);
    return columns != NULL && check_result(columns, is_condition, builder->sql.error) &&
           finish_trial(builder, query, columns, key);
}

static VvOk name_tables(Builder *builder) {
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

/* A star over a join may repeat a name. DuckDB lets the first column keep it; a server needs the
 * others renamed. */
static void pass_columns_on(Builder *builder, VvScope *step, const VarveRows *columns) {
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        const char *name = varve_rows_name(columns, i);
        g_autofree char *repeat = g_strdup_printf("_repeated_%zu", i + 1);
        const bool is_repeat = vv_names_find(builder->names, name) >= 0;
        vv_scope_name(vv_scope_item(step, "inputs"), "name", is_repeat ? repeat : name);
        if (is_repeat) {
            vv_scope_flag(step, "renames", true);
        } else {
            g_ptr_array_add(builder->names, g_strdup(name));
            step_column(step, name, name);
        }
    }
}

static VvOk start_from_query(Builder *builder) {
    builder->relation = g_strdup(builder->published->content->from);
    g_autoptr(VarveRows) columns = try_from(builder);
    if (columns == NULL) {
        return blame(builder, "from", NULL);
    }
    g_autoptr(VvScope) step = step_new(builder);
    pass_columns_on(builder, step, columns);
    for (size_t i = 0; i < varve_rows_width(columns); i++) {
        g_autoptr(GPtrArray) others = names_of(builder, varve_rows_name(columns, i));
        for (guint n = 0; n < others->len; n++) {
            if (vv_names_find(builder->names, others->pdata[n]) < 0) {
                g_ptr_array_add(builder->names, g_strdup(others->pdata[n]));
                step_column(step, others->pdata[n], varve_rows_name(columns, i));
            }
        }
    }
    return take_step(builder, step);
}

static VvOk start(Builder *builder) {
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

/* The place among the names of the column's twin, or -1. */
static int find_twin(const Builder *builder, const char *name) {
    g_autofree char *twin = vv_stored_twin(name);
    return vv_names_find(builder->names, twin);
}

/* Gives each rule's value to every name of its column, and passes the other columns on. */
static VvOk replace_columns(Builder *builder, const VvRule *const *rules, guint count) {
    g_autoptr(VvScope) step = step_new(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        const char *name = builder->names->pdata[i];
        guint r = 0;
        while (r < count && !vv_published_same_column(builder->published, rules[r]->name, name)) {
            r++;
        }
        if (r < count) {
            step_rule(step, name, rules[r]->value);
            const int twin = find_twin(builder, name); /* it comes later */
            if (twin >= 0) {
                g_ptr_array_remove_index(builder->names, (guint)twin);
            }
        } else {
            step_column(step, name, name);
        }
    }
    return take_step(builder, step);
}

static VvOk map_columns(Builder *builder) {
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
    vv_names_add(builder->names, name);
}

static VvOk derive_column(Builder *builder, const VvRule *rule) {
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

static VvOk derive_columns(Builder *builder) {
    const GPtrArray *derive = builder->published->content->derive;
    for (guint i = 0; i < derive->len; i++) {
        if (!derive_column(builder, derive->pdata[i])) {
            return false;
        }
    }
    return true;
}

static VvOk filter_rows(Builder *builder) {
    const char *where = builder->published->content->where;
    if (where == NULL) {
        return true;
    }
    if (!try_rule(builder, where, true)) {
        return blame(builder, "where", NULL);
    }
    g_autoptr(VvScope) step = step_new(builder);
    for (guint i = 0; i < builder->names->len; i++) {
        step_column(step, builder->names->pdata[i], builder->names->pdata[i]);
    }
    bind_rule(vv_scope_item(step, "filters"), where);
    return take_step(builder, step);
}

/* If older rules lack a column, it takes the earliest later rule, after those which that uses. */
// NOLINTNEXTLINE(misc-no-recursion): each call takes another rule
static VvOk borrow_later_rule(Builder *builder, const char *column) {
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

static VvOk select_columns(Builder *builder) {
    const GPtrArray *columns = builder->published->shape->columns;
    for (guint i = 0; i < columns->len; i++) {
        if (!borrow_later_rule(builder, columns->pdata[i])) {
            return false;
        }
    }
    g_autoptr(VvScope) step = step_new(builder);
    for (guint i = 0; i < columns->len; i++) {
        const int twin = find_twin(builder, columns->pdata[i]);
        const int input = twin >= 0 ? twin : vv_names_find(builder->names, columns->pdata[i]);
        if (input < 0) {
            return fail_unknown(builder, "column", columns->pdata[i]);
        }
        step_column(step, columns->pdata[i], builder->names->pdata[input]);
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

char *vv_from_query(VvEngine *engine, const VvModel *model, const char *from, VvTime at,
                    int64_t known_at, VarveError *error) {
    g_autoptr(GPtrArray) no_rules = g_ptr_array_new();
    VvContent content = {.from = from, .from_is_query = true, .map = no_rules, .derive = no_rules};
    const VvPublished published = {
        .model = model,
        .reading = {.table = "", .at = at, .known_at = VV_KNOWN_NOW, .rows_known_at = known_at},
        .shape = &(VvContractTable){.name = ""},
        .content = &content};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    Builder builder = {.sql = {engine, scope, error}, .published = &published};
    return name_tables(&builder) ? whole_query(&builder, from) : NULL;
}
