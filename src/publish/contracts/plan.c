/* Tells `apply` what new versions do to the published schemas. */
#include <inttypes.h>

#include "base/text.h"
#include "history/ask/ask.h"
#include "publish/contracts/published.h"

typedef struct {
    VvEngine *engine;
    const VvModel *model;
    VarveRows *plan;
    VarveError *error;
} Planner;

static void add_row(const Planner *planner, const char *schema, const char *table,
                    const char *column, const char *change) {
    g_autofree char *name = g_strconcat(schema, ".", table, NULL);
    vv_rows_add(planner->plan, (const char *[]){name, column, change});
}

/* Lists what `has` has and `lacks` (may be NULL) does not. */
static void list_surplus(const Planner *planner, const char *schema, const VvContract *has,
                         const VvContract *lacks, const char *verb) {
    g_autofree char *table_change = g_strconcat("table ", verb, NULL);
    g_autofree char *column_change = g_strconcat("column ", verb, NULL);
    for (guint t = 0; has != NULL && t < has->tables->len; t++) {
        const VvContractTable *table = has->tables->pdata[t];
        const VvContractTable *other = lacks != NULL ? vv_contract_table(lacks, table->name) : NULL;
        if (other == NULL) {
            add_row(planner, schema, table->name, NULL, table_change);
        }
        for (guint c = 0; other != NULL && c < table->columns->len; c++) {
            if (vv_names_find(other->columns, table->columns->pdata[c]) < 0) {
                add_row(planner, schema, table->name, table->columns->pdata[c], column_change);
            }
        }
    }
}

static void plan_structure(const Planner *planner, const char *schema, const VvContract *before,
                           const VvContract *after) {
    list_surplus(planner, schema, after, before, "gained");
    list_surplus(planner, schema, before, after, "lost");
}

static bool same_rules(const GPtrArray *a, const GPtrArray *b) {
    bool same = a->len == b->len;
    for (guint i = 0; same && i < a->len; i++) {
        const VvRule *rule_a = a->pdata[i];
        const VvRule *rule_b = b->pdata[i];
        same = g_str_equal(rule_a->name, rule_b->name) && g_str_equal(rule_a->value, rule_b->value);
    }
    return same;
}

static bool same_content(const VvContent *a, const VvContent *b) {
    return g_str_equal(a->from, b->from) && g_strcmp0(a->where, b->where) == 0 &&
           same_rules(a->map, b->map) && same_rules(a->derive, b->derive);
}

/* The old rules may fail on a value, as that can be the reason for the new ones. NULL if they do
 * not even bind. Lists their columns as `old_columns`. */
static char *old_query(const Planner *planner, const VvPublished *old, VvScope *scope) {
    static const VvBuildMode MODES[] = {VV_BUILD_FORGIVING, VV_BUILD_PLAIN};
    for (size_t i = 0; i < G_N_ELEMENTS(MODES); i++) {
        VarveError ignored = {0};
        g_autofree char *query = vv_published_query(planner->engine, old, MODES[i], NULL, &ignored);
        g_autoptr(VarveRows) columns =
            query != NULL ? vv_query_describe(planner->engine, query, &ignored) : NULL;
        if (columns != NULL) {
            vv_shape_add_columns(scope, "old_columns", columns, false);
            return g_steal_pointer(&query);
        }
    }
    return NULL;
}

/* NULL if the rows cannot be compared: not every engine can forgive the old rules a failure. */
static VarveRows *compare_rows(const Planner *planner, const VvPublished *old,
                               const VvPublished *next, const GPtrArray *key) {
    VarveError ignored = {0};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    g_autofree char *before = old_query(planner, old, scope);
    g_autofree char *after =
        before != NULL ? vv_published_query(planner->engine, next, VV_BUILD_PLAIN, NULL, &ignored)
                       : NULL;
    g_autoptr(VarveRows) columns =
        after != NULL ? vv_query_describe(planner->engine, after, &ignored) : NULL;
    if (columns == NULL) {
        return NULL;
    }
    vv_shape_add_columns(scope, "new_columns", columns, false);
    for (guint i = 0; i < key->len; i++) {
        vv_scope_name(vv_scope_item(scope, "key"), "name", key->pdata[i]);
    }
    return vv_query_row(&(VvSql){planner->engine, scope, &ignored},
                        SQL(contracts, moves, VV_SQL("old_query", before),
                            VV_SQL("new_query", after), VV_FLAG("has_key", key->len > 0)));
}

static char *describe_moves(const Planner *planner, const VvPublished *old,
                            const VvPublished *next) {
    g_autoptr(GPtrArray) key = vv_published_key(next);
    g_autoptr(VarveRows) row =
        vv_published_awaited_table(next) == NULL ? compare_rows(planner, old, next, key) : NULL;
    if (row == NULL) {
        return g_strdup("new rules");
    }
    const int64_t changed = vv_rows_int(row, 2);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "new rules; rows: %" PRId64 " enter, %" PRId64 " leave",
                    vv_rows_int(row, 0) - changed, vv_rows_int(row, 1) - changed);
    if (key->len > 0) {
        g_string_append_printf(text, ", %" PRId64 " change", changed);
    }
    return g_string_free(text, FALSE);
}

static VvOk plan_content(const Planner *planner, const char *schema, VvReading reading,
                         int64_t previous) {
    g_autoptr(VvPublished) next = vv_published_new(planner->model, &reading, planner->error);
    reading.rules = previous;
    g_autoptr(VvPublished) old = vv_published_new(planner->model, &reading, planner->error);
    if (old == NULL || next == NULL) {
        return false;
    }
    if (same_content(old->content, next->content)) {
        return true;
    }
    g_autofree char *change = describe_moves(planner, old, next);
    add_row(planner, schema, reading.table, NULL, change);
    return vv_may_continue(vv_engine_monitor(planner->engine), planner->error);
}

static VvOk plan_contents(const Planner *planner, const char *schema, const VvContract *contract,
                          int64_t previous) {
    for (guint t = 0; t < contract->tables->len; t++) {
        const VvContractTable *table = contract->tables->pdata[t];
        const VvReading reading = {.table = table->name,
                                   .structure = contract->version,
                                   .at = VV_NO_TIME,
                                   .known_at = VV_KNOWN_NOW};
        if (!plan_content(planner, schema, reading, previous)) {
            return false;
        }
    }
    return true;
}

VvOk vv_contracts_plan(VvEngine *engine, const VvModel *model, int64_t previous, VarveRows *plan,
                       VarveError *error) {
    const Planner planner = {engine, model, plan, error};
    const VvContract *latest = vv_model_contract(model, 0);
    if (latest == NULL || latest->version <= previous) {
        return true;
    }
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        g_autofree char *schema = vv_contract_schema(contract);
        if (contract->version > previous) {
            plan_structure(&planner, schema, i > 0 ? model->contracts->pdata[i - 1] : NULL,
                           contract);
        } else if (!plan_contents(&planner, schema, contract, previous)) {
            return false;
        }
    }
    plan_structure(&planner, "pub", previous > 0 ? vv_model_contract(model, previous) : NULL,
                   latest);
    return true;
}
