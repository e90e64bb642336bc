/* The plan of a load: every decision on how to stage and write, and the steps that follow.
 *
 *   stage -> validate -> cover -> diff -> write -> log
 *
 * It reads the model, the facts and the findings, and does nothing. Where a finding is still at
 * zero, the steps that it would call for are added once it is known. */
#include "history/load/plan.h"

/* Validate */

static void validate_rows(VvPlan *plan, const VvLoad *load) {
    CALL(plan, vv_load_check_row_count);
    if (load->staging != VV_STAGE_IN_PLACE) {
        CALL(plan, vv_load_suppress);
        if (vv_settings_may_fill(load->settings)) {
            CALL(plan, vv_load_fill);
        }
        CHECK(plan, SQL(validate, bad_rows), .with = vv_load_check_bad_rows);
    }
}

/* Leaves one good row per key and time in the stage. */
static void settle_duplicates(VvPlan *plan, VvLoad *load) {
    const VvDuplicates policy =
        load->facts.is_printed ? VV_DUPLICATES_REFUSE : load->settings->duplicates;
    ASK(plan, SQL(validate, has_duplicates), .count = &load->found.duplicates);
    if (load->found.duplicates == 0) {
        return;
    }
    RUN(plan, SQL(validate, duplicates, VV_FLAG("last_wins", policy == VV_DUPLICATES_LAST)));
    if (policy == VV_DUPLICATES_UNSET || policy == VV_DUPLICATES_REFUSE) {
        CHECK(plan, SQL(validate, clashes), .with = vv_load_check_clashes);
    } else if (policy == VV_DUPLICATES_REJECT) {
        RUN(plan, SQL(validate, reject_duplicates), .with = vv_load_reject);
    }
    RUN(plan, SQL(validate, drop_duplicates), .count = &load->entry.duplicates);
}

static void validate_delivery(VvPlan *plan, VvLoad *load) {
    if (vv_load_truncates(load)) {
        RUN(plan, SQL(events, truncations));
        RUN(plan, SQL(events, drop_truncated));
        CALL(plan, vv_load_bind_truncations);
    }
    if (is_window(load)) {
        CALL(plan, vv_load_check_window);
    }
    if (load->staging != VV_STAGE_IN_PLACE && !appends(load)) {
        CALL(plan, vv_load_respell);
        if (!load->settings->has_events) { /* of which the last wins, when they are restated */
            settle_duplicates(plan, load);
        }
    }
    /* Events and appended rows stand each for themselves: a bad one takes no good one with it. */
    if (load->entry.rejected > 0 && !appends(load) && (load->is_full || !has_row_times(load))) {
        RUN(plan, SQL(validate, reject_companions), .with = vv_load_reject);
    }
    CHECK(plan,
          load->settings->mode == VV_OVERWRITE ? SQL(validate, overwrite) : SQL(validate, order),
          .call = vv_load_check_order);
    if (load->facts.is_printed && load->is_full) { /* now, since some engines cannot roll back */
        CHECK(plan, SQL(validate, removals));
    }
    if (load->facts.is_printed && limits_effects(load)) {
        CHECK(plan, SQL(validate, changes_and_adds));
    }
}

/* Cover */

static VvWriting choose_writing(VvPlan *plan, VvLoad *load) {
    const VvFacts *facts = &load->facts;
    const bool is_first = facts->is_empty && load->entry.rejected == 0;
    if (facts->is_timed && load->staging != VV_STAGE_IN_PLACE) {
        ASK(plan, SQL(validate, count_eventful, VV_FLAG("is_first", facts->is_empty)),
            .count = &load->found.eventful);
    }
    if (facts->has_batches || has_row_times(load)) {
        const bool is_plain = load->found.eventful + load->entry.duplicates == 0;
        return is_first && facts->is_timed && is_plain ? VV_WRITE_FIRST : VV_WRITE_STATEMENTS;
    }
    if (is_first) {
        return VV_WRITE_FIRST;
    }
    return load->settings->mode == VV_OVERWRITE ? VV_WRITE_OVER : VV_WRITE_DIFFERENCE;
}

static void identify_keys(VvPlan *plan, const VvLoad *load) {
    if (defers_indexes(load)) {
        CALL(plan, vv_load_drop_indexes);
    }
    if (load->writing == VV_WRITE_FIRST) {
        RUN(plan, SQL(coverage, add_first_keys));
        VIEW(plan, SQL(coverage, keyed_by_place));
    } else if (appends(load)) {
        RUN(plan, SQL(coverage, add_appended_keys));
        VIEW(plan, SQL(coverage, keyed_as_appended));
    } else {
        use_one_thread(plan, load, true);
        RUN(plan, SQL(coverage, add_keys));
        RUN(plan, SQL(coverage, keyed, VV_FLAG("may_succeed", vv_plan_may_succeed(load))));
        use_one_thread(plan, load, false);
    }
}

static void record_partitions(VvPlan *plan, const VvLoad *load) {
    g_autoptr(GPtrArray) partition = vv_table_partition(load->table);
    const bool has_repeats = load->staging == VV_STAGE_SIEVED || vv_load_is_sifted(load);
    if (load->facts.has_entity && partition->len == 1) {
        RUN(plan, SQL(coverage, add_entity));
    } else {
        RUN(plan, SQL(coverage, add_partitions, VV_FLAG("has_repeats", has_repeats),
                      VV_FLAG("has_suppressed", load->entry.suppressed > 0)));
    }
}

/* Records when the load speaks and for which keys, so that later loads know how far to reach. */
static void record_coverage(VvPlan *plan, const VvLoad *load) {
    const bool has_rejects = load->entry.rejected > 0;
    const bool is_partitioned = vv_load_is_partitioned(load);
    const char *of_full = is_partitioned ? "partitions" : "all";
    const char *of_delta = has_row_times(load) ? "events" : "ranges";
    RUN(plan, SQL(coverage, add_deliveries, VV_TEXT("scope", load->is_full ? of_full : of_delta),
                  VV_FLAG("has_rejects", has_rejects)));
    identify_keys(plan, load);
    if (is_partitioned) {
        record_partitions(plan, load);
    } else if (!load->is_full && !has_row_times(load)) {
        RUN(plan,
            SQL(coverage, add_ranges, VV_FLAG("has_repeats", load->staging == VV_STAGE_SIEVED)));
    }
    if (has_rejects) {
        RUN(plan, SQL(coverage, keep_rejects));
    }
    if (has_rejects && vv_mode_removes(load->settings->mode)) {
        RUN(plan, SQL(coverage, add_spared));
    }
}

/* The whole */

static void find_facts_in_sql(VvPlan *plan, const VvLoad *load) {
    if (is_batched(load)) {
        RUN(plan, SQL(script, batches));
    }
    RUN(plan, SQL(script, this));
    if (has_row_times(load)) {
        RUN(plan, SQL(script, span));
    }
}

/* Where it must take turns with other loads, it does so only once the slow part is done. */
static void stage_and_number(VvPlan *plan, VvLoad *load) {
    const bool takes_turns = vv_engine_takes_turns(load->sql.engine);
    if (!takes_turns) {
        CALL(plan, vv_load_bind_number);
    }
    load->staging = vv_plan_stage(plan, load);
    if (load->facts.is_printed) {
        find_facts_in_sql(plan, load);
    }
    validate_rows(plan, load);
    if (takes_turns) {
        CALL(plan, vv_load_bind_number);
    }
    CALL(plan, vv_load_keep_spellings);
    vv_plan_complete_stage(plan, load);
}

void vv_load_plan(VvPlan *plan, void *job) {
    VvLoad *load = job;
    stage_and_number(plan, load);
    if (load->facts.has_batches || (has_row_times(load) && !load->is_full)) {
        CALL(plan, vv_load_tighten);
    }
    validate_delivery(plan, load);
    load->writing = choose_writing(plan, load);
    record_coverage(plan, load);
    vv_plan_write(plan, load);
    if (vv_load_truncates(load)) {
        RUN(plan, SQL(events, cover_truncations));
    }
    CALL(plan, vv_load_keep_fills);
    CALL(plan, vv_load_check_later_windows);
    CALL(plan, vv_load_warn_if_keyless);
    RUN(plan, SQL(log, append), .call = vv_load_append_entry);
}

VvPlan *vv_load_plan_for_print(const VvSql *sql, VvTable *table, const VvSettings *settings) {
    g_autoptr(VvSettings) own = vv_settings_copy(settings);
    VvLoad load = {
        .sql = *sql,
        .table = table,
        .settings = own,
        .is_full = vv_mode_is_full(settings->mode),
        .facts = {.is_printed = true, .has_batches = settings->batch_column != NULL},
        .found = {.duplicates = 1, .differing = 1, .statements = 1},
        .restatement = {.is_reload = settings->mode == VV_RELOAD,
                        .may_be_covered = true,
                        .has_reloads = true,
                        .most_rows = INT64_MAX,
                        .old = 1},
    };
    VvPlan *plan = vv_plan_new();
    vv_load_bind_settings(&load);
    vv_load_plan(plan, &load);
    return plan;
}
