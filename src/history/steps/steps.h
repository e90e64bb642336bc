/* A plan is a list of steps, most of them a named statement. varve takes them, or prints them.
 *
 * A planner lists the steps from what is known so far. A step may find something out, such as a
 * duplicate key, and then the planner is asked again. Its new plan must begin with the steps that
 * were taken. */
#ifndef VV_HISTORY_STEPS_STEPS_H
#define VV_HISTORY_STEPS_STEPS_H

#include "engine/sql.h"

typedef struct VvLoad VvLoad;
typedef struct VvStep VvStep;

typedef enum {
    VV_STEP_RUN,   /* runs the statement, or makes the work table that its head names */
    VV_STEP_VIEW,  /* lets that name stand for the query itself */
    VV_STEP_ALIAS, /* lets `name` stand for the relation `target` */
    VV_STEP_CHECK, /* may refuse: varve explains why in C, and printed SQL raises an error */
    VV_STEP_ASK,   /* tells varve something, and is not printed */
    VV_STEP_EXPECT /* tunes the engine for joins of `rows` to `stored`, and is not printed */
} VvStepKind;

struct VvStep {
    VvStepKind kind;
    VvStatement statement;
    int64_t *count; /* or NULL; gets the number of rows written, or the number that was asked for */
    /* If one of these is set, varve calls it to take the step. With `call`, the statement is only
     * what is printed in its place. */
    VvOk (*with)(VvLoad *load, const VvStep *step);
    VvOk (*call)(VvLoad *load);
    const char *name, *target;
    int64_t rows, stored;
};

/* Of VvStep. */
typedef GArray VvPlan;

VvPlan *vv_plan_new(void);
void vv_plan_add(VvPlan *plan, VvStep step);

/* RUN(plan, SQL(diff, label), .count = &differing) */
#define RUN(plan, ...) vv_plan_add(plan, (VvStep){VV_STEP_RUN, .statement = __VA_ARGS__})
#define VIEW(plan, query) vv_plan_add(plan, (VvStep){VV_STEP_VIEW, .statement = (query)})
#define CHECK(plan, ...) vv_plan_add(plan, (VvStep){VV_STEP_CHECK, .statement = __VA_ARGS__})
#define ASK(plan, ...) vv_plan_add(plan, (VvStep){VV_STEP_ASK, .statement = __VA_ARGS__})
#define CALL(plan, function) vv_plan_add(plan, (VvStep){VV_STEP_ASK, .call = (function)})
#define ALIAS(plan, new_name, old_name)                                                            \
    vv_plan_add(plan, (VvStep){VV_STEP_ALIAS, .name = (new_name), .target = (old_name)})
#define EXPECT(plan, some, among)                                                                  \
    vv_plan_add(plan, (VvStep){VV_STEP_EXPECT, .rows = (some), .stored = (among)})

/* Takes a step as its kind says, whatever its functions. */
VvOk vv_step_take(const VvSql *sql, const VvStep *step);
/* Takes all steps. `job` goes to the planner, and is the load of a step that has a function. */
VvOk vv_plan_run(const VvSql *sql, void (*planner)(VvPlan *plan, void *job), void *job);

#endif
