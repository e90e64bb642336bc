/* Refuses rules that could not give the same rows again. */
#include <inttypes.h>
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "model/lineage/lineage.h"
#include "publish/contracts/published.h"

typedef struct {
    VvSql sql;
    const VvModel *model;
    GHashTable *unstable; /* names of functions; empty until one is asked about */
} Checker;

static VvOk list_unstable_functions(const Checker *checker) {
    if (g_hash_table_size(checker->unstable) > 0) {
        return true;
    }
    g_autoptr(VarveRows) rows = vv_sql_all(&checker->sql, SQL(contracts, unstable_functions));
    while (vv_rows_next(rows, checker->sql.error)) {
        g_hash_table_add(checker->unstable, g_strdup(varve_rows_text(rows, 0, NULL)));
    }
    return vv_rows_ok(rows);
}

static bool fail_syntax(VarveError *error, const char *why) {
    vv_fail(error, VARVE_USAGE, "%s", why);
    return vv_hint(error, "write one SQL expression, or in `from` one SELECT, without a semicolon");
}

static bool fail_unstable(VarveError *error, const char *name) {
    vv_fail(error, VARVE_USAGE, "it uses %s, which gives another result each time", name);
    return vv_hint(error, "a rule may not read the clock, a random number or a user's function; "
                          "load such a value as a column");
}

static bool fail_outside(VarveError *error, const char *name) {
    vv_fail(error, VARVE_USAGE, "it reads %s, which is not the name of a stored table", name);
    return vv_hint(error, "name a table of `tables` without a schema: it then means the rows at "
                          "the time asked for");
}

static VvOk check_reference(const Checker *checker, const char *rule, const char *kind,
                            const char *name) {
    VarveError *error = checker->sql.error;
    if (g_str_equal(kind, "function")) {
        return list_unstable_functions(checker) &&
               (!g_hash_table_contains(checker->unstable, name) || fail_unstable(error, name));
    }
    if (g_str_equal(kind, "table")) {
        g_autoptr(GPtrArray) named = g_ptr_array_new();
        vv_find_named_tables(checker->model, rule, named);
        return g_ptr_array_find(named, vv_model_table(checker->model, name), NULL) ||
               fail_outside(error, name);
    }
    if (g_str_equal(kind, "syntax")) {
        return fail_syntax(error, name);
    }
    return g_str_equal(kind, "unstable") ? fail_unstable(error, name) : fail_outside(error, name);
}

static bool awaits_a_load(const VvModel *model) {
    for (guint i = 0; i < model->tables->len; i++) {
        if (!vv_table_has_had_load(model->tables->pdata[i])) {
            return true;
        }
    }
    return false;
}

/* A rule that waits for a table is not bound yet, so only this finds its syntax errors. */
static VvOk parse_on_server(const Checker *checker, VvStatement wrapped) {
    const VvSql *sql = &checker->sql;
    if (!awaits_a_load(checker->model) || vv_query_parse(sql, wrapped)) {
        return true;
    }
    g_autofree char *why = g_strndup(sql->error->message, strcspn(sql->error->message, "\n"));
    return !vv_was_interrupted(sql->engine) && fail_syntax(sql->error, why);
}

/* Only the embedded engine hands out its parse tree. */
static VarveRows *find_references(const Checker *checker, VvStatement wrapped) {
    const VvSql *sql = &checker->sql;
    g_autofree char *text = vv_sql_render(sql, wrapped);
    if (text == NULL) {
        return NULL;
    }
    if (vv_engine_dialect(sql->engine)->is_embedded) {
        return vv_sql_all(sql, SQL(contracts, references, VV_TEXT("statement", text)));
    }
    return parse_on_server(checker, wrapped) ? vv_sql_references(text) : NULL;
}

static VvOk check_rule(const Checker *checker, const char *rule, bool is_query) {
    const VvSql *sql = &checker->sql;
    if (rule == NULL || *rule == '\0') {
        return true;
    }
    const char *flaw = vv_sql_flaw(rule);
    if (flaw != NULL) {
        return fail_syntax(sql->error, flaw);
    }
    g_autoptr(VarveRows) rows = find_references(
        checker, SQL(contracts, wrap_rule, VV_SQL("rule", rule), VV_FLAG("is_query", is_query)));
    while (vv_rows_next(rows, sql->error)) {
        if (!check_reference(checker, rule, varve_rows_text(rows, 0, NULL),
                             varve_rows_text(rows, 1, NULL))) {
            return false;
        }
    }
    return vv_rows_ok(rows);
}

static VvOk check_rules(const Checker *checker, const char *setting, const GPtrArray *rules) {
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        if (!check_rule(checker, rule->value, false)) {
            return vv_error_prefix(checker->sql.error, "%s %s", setting, rule->name);
        }
    }
    return true;
}

static VvOk check_table(const Checker *checker, const VvContractTable *table, int64_t version) {
    VarveError *error = checker->sql.error;
    g_autoptr(VvContent) content = vv_model_content(checker->model, table->name, version);
    if (content->from_is_query && !check_rule(checker, table->from, true)) {
        return vv_error_prefix(error, "from");
    }
    return check_rules(checker, "map", table->map) &&
           check_rules(checker, "derive", table->derive) &&
           (check_rule(checker, table->where, false) || vv_error_prefix(error, "where"));
}

VvOk vv_contracts_check_rules(VvEngine *engine, const VvModel *model, VarveError *error) {
    g_autoptr(GHashTable) unstable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Checker checker = {{engine, NULL, error}, model, unstable};
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        for (guint t = 0; t < contract->tables->len; t++) {
            const VvContractTable *table = contract->tables->pdata[t];
            if (!check_table(&checker, table, contract->version)) {
                return vv_error_prefix(error, "contract version %" PRId64 ", table %s",
                                       contract->version, table->name);
            }
        }
    }
    return true;
}

VvOk vv_from_check(VvEngine *engine, const VvModel *model, const char *from, VarveError *error) {
    g_autoptr(GHashTable) unstable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return check_rule(&(Checker){{engine, NULL, error}, model, unstable}, from, true);
}

VvOk vv_contracts_check_bound(VvEngine *engine, const char *query, VarveError *error) {
    if (!vv_engine_dialect(engine)->lists_bound_calls) {
        return true;
    }
    const VvSql sql = {engine, NULL, error};
    g_autoptr(VarveRows) rows =
        vv_sql_run(&sql, SQL(contracts, create_probe, VV_SQL("query", query)))
            ? vv_sql_all(&sql, SQL(contracts, bound_references, VV_TEXT("statement", query)))
            : NULL;
    if (rows == NULL || !vv_sql_run(&sql, SQL(contracts, drop_probe))) {
        return false;
    }
    if (!vv_rows_next(rows, error)) {
        return true;
    }
    const char *name = varve_rows_text(rows, 1, NULL);
    return g_str_equal(varve_rows_text(rows, 0, NULL), "unstable") ? fail_unstable(error, name)
                                                                   : fail_outside(error, name);
}
