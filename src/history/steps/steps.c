#include "history/steps/steps.h"

#include "history/store/store.h"

VvPlan *vv_plan_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(VvStep));
}

void vv_plan_add(VvPlan *plan, VvStep step) {
    g_array_append_val(plan, step);
}

static const char *dialect_of(const VvSql *sql) {
    return vv_engine_dialect(sql->engine)->name;
}

static VvOk define_view(const VvSql *sql, VvStatement query) {
    g_autofree char *text = vv_sql_render(sql, query);
    if (text != NULL) {
        g_autofree char *view = g_strdup_printf("(%s)", g_strstrip(text));
        vv_scope_sql(sql->scope, vv_statement_makes(dialect_of(sql), query), view);
    }
    return text != NULL;
}

static VvOk define_alias(const VvSql *sql, const char *name, const char *target) {
    g_autofree char *tag = g_strdup_printf("{{%s}}", target);
    g_autofree char *text = vv_template_render_text(dialect_of(sql), tag, sql->scope, sql->error);
    if (text != NULL) {
        vv_scope_sql(sql->scope, name, text);
    }
    return text != NULL;
}

VvOk vv_step_take(const VvSql *sql, const VvStep *step) {
    switch (step->kind) {
    case VV_STEP_RUN:
        return vv_statement_makes(dialect_of(sql), step->statement) != NULL
                   ? vv_sql_make(sql, step->statement, step->count)
                   : vv_sql_run_counted(sql, step->statement, step->count);
    case VV_STEP_VIEW:
        return define_view(sql, step->statement);
    case VV_STEP_ALIAS:
        return define_alias(sql, step->name, step->target);
    case VV_STEP_EXPECT:
        return vv_tuning_expect_among(sql, step->rows, step->stored);
    default:
        return vv_sql_int(sql, step->statement, step->count);
    }
}

static bool is_same_step(const VvStep *a, const VvStep *b) {
    return a->kind == b->kind && a->call == b->call && g_strcmp0(a->name, b->name) == 0 &&
           g_strcmp0(a->statement.name, b->statement.name) == 0;
}

/* A planner that went back on a step would leave a history that nobody meant. */
static VvOk check_beginning(const VvPlan *plan, const VvPlan *taken, VarveError *error) {
    for (guint i = 0; i < taken->len; i++) {
        if (i == plan->len ||
            !is_same_step(&g_array_index(plan, VvStep, i), &g_array_index(taken, VvStep, i))) {
            vv_fail(error, VARVE_FAILURE, "the new plan differs in step %u, which was taken",
                    i + 1);
            return vv_hint(error, "nothing was written; please report this as a bug");
        }
    }
    return true;
}

VvOk vv_plan_run(const VvSql *sql, void (*planner)(VvPlan *plan, void *job), void *job) {
    g_autoptr(GArray) taken = vv_plan_new();
    g_autoptr(GArray) plan = vv_plan_new();
    planner(plan, job);
    while (taken->len < plan->len) {
        const VvStep step = g_array_index(plan, VvStep, taken->len);
        const bool done = step.call != NULL   ? step.call(job)
                          : step.with != NULL ? step.with(job, &step)
                                              : vv_step_take(sql, &step);
        if (!done) {
            return false;
        }
        vv_plan_add(taken, step);
        if (step.count != NULL || step.call != NULL || step.with != NULL) {
            planner(g_array_set_size(plan, 0), job);
            if (!check_beginning(plan, taken, sql->error)) {
                return false;
            }
        }
    }
    return true;
}
