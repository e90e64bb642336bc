/* What the parts of a load's plan share: plan.c has the whole, plan_stage.c and plan_write.c its
 * ends. */
#ifndef VV_HISTORY_LOAD_PLAN_H
#define VV_HISTORY_LOAD_PLAN_H

#include "history/load/state.h"
#include "history/store/store.h"

/* Reads the input, and leaves the relations that stage.sql describes. */
VvStaging vv_plan_stage(VvPlan *plan, VvLoad *load);
/* Once the rows are validated: defines what that way of staging did not. */
void vv_plan_complete_stage(VvPlan *plan, const VvLoad *load);
/* Whether its events need no restatement, if they prove to follow all earlier times. */
bool vv_plan_may_succeed(const VvLoad *load);
/* Finds the difference and writes it. It may find a cheaper way of writing than the chosen one. */
void vv_plan_write(VvPlan *plan, VvLoad *load);

static inline const VvDialect *dialect_of(const VvLoad *load) {
    return vv_engine_dialect(load->sql.engine);
}

static inline bool has_row_times(const VvLoad *load) {
    return vv_settings_have_row_times(load->settings);
}

static inline bool is_window(const VvLoad *load) {
    return load->settings->mode == VV_WINDOW;
}

static inline bool appends(const VvLoad *load) {
    return load->settings->mode == VV_APPEND;
}

static inline bool is_batched(const VvLoad *load) {
    return load->settings->batch_column != NULL;
}

static inline bool limits_effects(const VvLoad *load) {
    return vv_settings_limit_effects(load->settings) && !vv_load_is_derived(load);
}

/* Building an index at once beats adding so many rows to it. */
static inline bool defers_indexes(const VvLoad *load) {
    return load->writing == VV_WRITE_FIRST && load->entry.rows >= VV_MANY_ROWS;
}

/* Surrounds steps that write the rows that the sieve has kept. If they are few, DuckDB would have
 * one thread write them, and then copy them all to join them to the others' none. */
static inline void use_one_thread(VvPlan *plan, const VvLoad *load, bool one) {
    if (load->found.kept_few) {
        RUN(plan, SQL(tuning, threads, VV_FLAG("one", one)));
    }
}

#endif
