/* Writes down the plan of history/load/plan.c, where `varve load` would take it. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "command/sql/script.h"
#include "history/load/load.h"
#include "publish/views/views.h"

/* Where the query goes on after its WITH clause, if it has one. */
static const char *skip_with_clause(const char *query) {
    const char *next = query;
    if (!vv_sql_take(&next, "WITH", VV_SYNTAX_STANDARD)) {
        return query;
    }
    for (int depth = 0;;) {
        const VvToken token = vv_sql_code(next, VV_SYNTAX_STANDARD);
        if (token.kind == VV_TOKEN_END ||
            (depth == 0 && vv_sql_take(&next, "SELECT", VV_SYNTAX_STANDARD))) {
            return token.start;
        }
        depth += (*token.start == '(') - (*token.start == ')');
        next = vv_token_end(token);
    }
}

/* Records `wrapper` around the query, and under the query's comment. It gets that as `query`, and
 * in two pieces as `with_clause` and `main_query`. */
static VvOk record_wrapped(const VvScript *script, VvStatement query, VvStatement wrapper) {
    g_autofree char *text = vv_sql_render(&script->sql, query);
    if (text == NULL) {
        return false;
    }
    const char *code = vv_sql_code(g_strchomp(text), VV_SYNTAX_STANDARD).start;
    g_autoptr(VvScope) scope = vv_scope_new(script->sql.scope);
    const char *main_query = skip_with_clause(code);
    g_autofree char *with_clause = g_strndup(code, (size_t)(main_query - code));
    vv_scope_sql(scope, "query", code);
    vv_scope_sql(scope, "with_clause", with_clause);
    vv_scope_sql(scope, "main_query", main_query);
    g_autofree char *wrapped =
        vv_sql_render(&(VvSql){script->sql.engine, scope, script->sql.error}, wrapper);
    if (wrapped != NULL) {
        g_ptr_array_add(script->recording.statements,
                        g_strdup_printf("%.*s%s", (int)(code - text), text, wrapped));
    }
    return wrapped != NULL;
}

VvOk vv_script_record_check(const VvScript *script, VvStatement query, bool in_procedure) {
    return record_wrapped(script, query, SQL(script, raise, VV_FLAG("in_procedure", in_procedure)));
}

static VvOk record_statement(const VvScript *script, VvStatement statement,
                             GPtrArray *work_tables) {
    const VvSql *sql = &script->sql;
    const char *name = vv_statement_makes(script->dialect->script.name, statement);
    if (name == NULL) {
        return vv_sql_run(sql, statement);
    }
    char *table = g_strconcat(script->recording.work_start, name, script->recording.work_end, NULL);
    g_ptr_array_add(work_tables, table);
    vv_scope_sql(sql->scope, name, table);
    return record_wrapped(script, statement, SQL(script, make, VV_SQL("table", table)));
}

static VvOk record_step(const VvScript *script, const VvStep *step, GPtrArray *work_tables) {
    switch (step->kind) {
    case VV_STEP_RUN:
        return record_statement(script, step->statement, work_tables);
    case VV_STEP_CHECK:
        return vv_script_record_check(script, step->statement, true);
    case VV_STEP_VIEW:
    case VV_STEP_ALIAS:
        return vv_step_take(&script->sql, step);
    default:
        return true;
    }
}

VvOk vv_script_record_load(const VvScript *script) {
    const VvSql *sql = &script->sql;
    g_autoptr(GPtrArray) work_tables = vv_strings_new();
    g_autoptr(GArray) plan = vv_load_plan_for_print(sql, script->table, script->settings);
    bool done = vv_script_record_check(script, SQL(validate, start), true) &&
                vv_step_take(sql, &(VvStep){VV_STEP_VIEW, .statement = SQL(script, input)});
    for (guint i = 0; done && i < plan->len; i++) {
        done = record_step(script, &g_array_index(plan, VvStep, i), work_tables);
    }
    done = done && vv_persisted_refresh(sql->engine, script->table, sql->error) &&
           (script->dialect->script.has_procedures || vv_sql_run(sql, SQL(script, take_delivery)));
    for (guint i = 0; done && i < work_tables->len; i++) {
        done = vv_sql_run(sql, SQL(script, drop, VV_SQL("table", work_tables->pdata[i])));
    }
    return done;
}
