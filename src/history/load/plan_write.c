/* The ways to find what a delivery changes, and to write it. */
#include "history/load/plan.h"

/* From so many differing rows on, the input may be read again to insert them. */
enum { REREAD_ROWS = 100000 };

static void wipe_history(VvPlan *plan) {
    static const char *const PARTS[] = {"versions", "ranges", "partitions",
                                        "spared",   "events", "rejects"};
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        ALIAS(plan, "wiped", PARTS[i]);
        RUN(plan, SQL(write, wipe));
    }
    RUN(plan, SQL(write, wipe_deliveries));
}

static void restate(VvPlan *plan, VvLoad *load) {
    CALL(plan, vv_load_prepare_restatement);
    CALL(plan, vv_load_bind_later_windows);
    vv_restate_plan_work(plan, &load->restatement);
    if (load->facts.is_printed && load->facts.has_batches && load->is_full) {
        /* Now, since some engines cannot roll back. */
        RUN(plan, SQL(script, batch_effects));
        CHECK(plan, SQL(validate, removals_of_batches));
    }
    vv_restate_plan_write(plan, &load->restatement);
    ASK(plan, SQL(restate, count_begun), .count = &load->entry.versions);
}

/* The embedded engine reads a work table with one thread, and the input with all. Most of an
 * insert's time goes into compressing, so for the bulk of a large delivery it pays to
 * parse again. */
static void insert_difference(VvPlan *plan, VvLoad *load) {
    const bool rereads =
        load->staging == VV_STAGE_UNMATCHED ||
        (load->facts.reads_in_place && load->staging != VV_STAGE_SIEVED &&
         load->found.filled == 0 && load->found.differing > MAX(REREAD_ROWS, load->entry.rows / 2));
    if (rereads) {
        VIEW(plan, SQL(write, reread));
    } else {
        ALIAS(plan, "arrivals", "stage");
    }
    CALL(plan, vv_load_join_as_written);
    use_one_thread(plan, load, true);
    RUN(plan, SQL(write, insert), .count = &load->found.inserted,
        .with = rereads ? vv_load_read : NULL);
    use_one_thread(plan, load, false);
    CALL(plan, vv_load_join_freely);
}

static void close_ended(VvPlan *plan, const VvLoad *load) {
    const bool is_timed = load->facts.is_timed;
    VIEW(plan, SQL(write, ended));
    if (load->staging == VV_STAGE_SIEVED || load->facts.reads_in_place) {
        RUN(plan, SQL(sieve, mark));
        RUN(plan, is_timed ? SQL(write, close_marked_timed) : SQL(write, close_marked));
    } else {
        RUN(plan, is_timed ? SQL(write, close_timed) : SQL(write, close));
    }
}

/* Both in one statement, which a dry run that would have to copy the table for it can spare. */
static void merge_difference(VvPlan *plan, const VvLoad *load) {
    if (load->found.differing > 0 && !load->facts.only_counts) {
        ALIAS(plan, "arrivals", "stage");
        RUN(plan, SQL(write, merge));
    }
    CALL(plan, vv_load_count_begun);
}

static void close_and_insert(VvPlan *plan, VvLoad *load) {
    const VvFindings *found = &load->found;
    if (dialect_of(load)->has_slow_statements) {
        merge_difference(plan, load);
        return;
    }
    if (found->differing > found->difference.added) {
        close_ended(plan, load);
    }
    if (found->differing > found->difference.removed) {
        insert_difference(plan, load);
    }
}

static void write_difference(VvPlan *plan, VvLoad *load) {
    if (load->facts.is_printed) {
        /* It has the steps of both ways, and gives the rows to one. */
        RUN(plan, SQL(script, late));
        RUN(plan, SQL(script, leave_to_restatement));
        close_and_insert(plan, load);
        restate(plan, load);
    } else if (load->facts.in_order && load->found.refreshed == 0) {
        close_and_insert(plan, load);
    } else if (load->found.differing > 0) {
        RUN(plan, SQL(diff, as_statements));
        restate(plan, load);
    }
}

static void label_rows(VvPlan *plan, VvLoad *load) {
    use_one_thread(plan, load, true);
    RUN(plan,
        SQL(diff, label, VV_FLAG("may_correct", !load->facts.in_order),
            VV_FLAG("sifts_changes", load->staging == VV_STAGE_UNMATCHED)),
        .count = &load->found.differing);
    use_one_thread(plan, load, false);
}

static void count_difference(VvPlan *plan, const VvLoad *load) {
    if (load->staging != VV_STAGE_SIEVED) {
        EXPECT(plan, load->found.differing, load->facts.stored_rows);
    }
    if (load->found.differing > 0) {
        RUN(plan, SQL(diff, count), .with = vv_load_count_difference);
    }
}

static void warn_of_emptied(VvPlan *plan, const VvLoad *load) {
    ALIAS(plan, "before", "held");
    ALIAS(plan, "arrivals", "stage");
    VIEW(plan, SQL(notices, differing_rows));
    ALIAS(plan, "sample", "after");
    if (load->staging == VV_STAGE_UNMATCHED) {
        VIEW(plan, SQL(write, reread));
        VIEW(plan, SQL(notices, differing_rows));
        if (vv_sample_stride(load->found.held) == 1) {
            ALIAS(plan, "sample", "after");
        }
    }
    CALL(plan, vv_load_warn_of_emptied);
}

static void write_one_time(VvPlan *plan, VvLoad *load) {
    const VvFindings *found = &load->found;
    VIEW(plan, SQL(diff, absent));
    label_rows(plan, load);
    if (vv_load_is_within_import(load)) {
        ASK(plan, SQL(validate, new_difference), .with = vv_load_check_import);
        RUN(plan, SQL(validate, drop_imported_times));
        return;
    }
    count_difference(plan, load);
    if (found->differing > 0 && !vv_load_is_derived(load)) {
        if (found->difference.added > 0 && found->difference.removed > 0 && load->is_full) {
            CALL(plan, vv_load_warn_of_zeros);
        }
        CALL(plan, vv_load_check_removals);
        warn_of_emptied(plan, load);
        CALL(plan, vv_load_warn_of_noise);
        if (limits_effects(load)) { /* after the warnings, which may tell the cause */
            CALL(plan, vv_load_check_counts);
        }
    }
    if (load->writing == VV_WRITE_OVER) {
        wipe_history(plan);
        RUN(plan, SQL(write, insert_all), .count = &load->entry.versions);
    } else {
        write_difference(plan, load);
    }
}

/* True where equal hashes in neighbouring batches mean equal rows with nothing in between. */
static bool may_skip_repeated_batches(const VvLoad *load) {
    const VvTable *table = load->table;
    return load->facts.in_order && !has_row_times(load) && load->settings->mode != VV_RELOAD &&
           !vv_table_has_policy(table, VV_ON_OVERWRITE) && !table->by_day && !table->tracks_source;
}

static void make_statements(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    if (load->is_full && is_batched(load)) {
        RUN(plan, SQL(diff, absences, VV_FLAG("has_rejects", load->entry.rejected > 0)));
    } else if (load->is_full || is_window(load)) {
        RUN(plan, SQL(diff, absent_now));
    } else if (vv_load_truncates(load)) {
        RUN(plan, SQL(events, absences));
    }
    RUN(plan,
        SQL(diff, statements, VV_FLAG("skips_repeats", may_skip_repeated_batches(load)),
            VV_FLAG("corrects", load->facts.corrected_load != 0),
            VV_INT("corrected_load", load->facts.corrected_load)),
        .count = &found->statements);
    EXPECT(plan, found->statements, load->facts.stored_rows);
    if (load->facts.import != NULL) {
        ASK(plan, SQL(validate, new_statement), .with = vv_load_check_import);
        RUN(plan, SQL(validate, drop_imported_statements), .count = &found->imported);
        RUN(plan, SQL(validate, drop_imported_times));
    }
}

/* One full delivery shows beforehand what it makes of the table. */
static void guard_before_restating(VvPlan *plan, const VvLoad *load) {
    if (load->is_full || is_window(load)) {
        VIEW(plan, SQL(diff, absent));
        CALL(plan, vv_load_warn_of_zeros);
        ASK(plan, SQL(validate, count_absent), .with = vv_load_check_absences);
    }
    if (limits_effects(load) && load->is_full) {
        ASK(plan, SQL(validate, latest_rows), .with = vv_load_check_latest_rows);
    } else if (limits_effects(load)) {
        CALL(plan, vv_load_count_alive);
    }
}

/* What a batch or an event does depends on those before it. */
static void guard_after_restating(VvPlan *plan, const VvLoad *load) {
    const bool has_batches = load->facts.has_batches;
    if (load->is_full && has_batches) {
        const bool skips_repeats = may_skip_repeated_batches(load);
        ASK(plan, SQL(validate, batch_removals, VV_FLAG("skips_repeats", skips_repeats)),
            .with = vv_load_check_batches);
    }
    if (limits_effects(load) && (has_batches || !load->is_full)) {
        ASK(plan, SQL(validate, effects, VV_FLAG("has_batches", has_batches)),
            .with = vv_load_check_effects);
    }
}

static void record_events(VvPlan *plan) {
    ASK(plan, SQL(diff, span), .with = vv_load_find_span);
    RUN(plan, SQL(coverage, add_events));
}

/* What a restatement would come to, if each key changes at most once. Returns false if a stored row
 * proves to need more than its end. */
static bool write_timed(VvPlan *plan, VvLoad *load) {
    label_rows(plan, load);
    count_difference(plan, load);
    if (load->found.refreshed > 0) {
        return false;
    }
    VIEW(plan, SQL(diff, row_times));
    record_events(plan);
    warn_of_emptied(plan, load);
    close_and_insert(plan, load);
    return true;
}

static void write_first(VvPlan *plan, VvLoad *load) {
    if (load->facts.is_timed) {
        VIEW(plan, SQL(diff, row_times));
        record_events(plan);
    }
    if (load->staging != VV_STAGE_IN_PLACE) {
        RUN(plan, SQL(write, insert_first), .count = &load->entry.versions);
    }
}

bool vv_plan_may_succeed(const VvLoad *load) {
    const VvTable *table = load->table;
    return load->settings->mode == VV_DELTA && has_row_times(load) && !is_batched(load) &&
           load->settings->sequence == NULL && !load->facts.is_printed &&
           load->facts.import == NULL && !vv_load_truncates(load) && !limits_effects(load) &&
           !vv_table_has_policy(table, VV_ON_OVERWRITE) && !table->tracks_source &&
           !table->tracks_contract;
}

/* Returns false if the events prove to need a restatement. */
static bool write_succession(VvPlan *plan, VvLoad *load) {
    VIEW(plan, SQL(succession, times));
    ASK(plan, SQL(diff, span), .with = vv_load_find_span);
    CALL(plan, vv_load_check_succession);
    if (!load->found.succeeds) {
        return false;
    }
    RUN(plan, SQL(coverage, add_events));
    EXPECT(plan, load->entry.rows, load->facts.stored_rows);
    RUN(plan, SQL(succession, turns), .count = &load->found.differing);
    if (load->found.differing > 0) {
        VIEW(plan, SQL(succession, ended));
        RUN(plan, SQL(write, close_timed), .count = &load->restatement.closed);
        RUN(plan, SQL(succession, insert), .count = &load->found.inserted);
        VIEW(plan, SQL(succession, closed));
        VIEW(plan, SQL(succession, begun));
    }
    return true;
}

static void write_many_times(VvPlan *plan, VvLoad *load) {
    if (vv_plan_may_succeed(load) && write_succession(plan, load)) {
        return;
    }
    if (!load->facts.has_batches) {
        guard_before_restating(plan, load);
    }
    if (load->facts.is_timed && load->is_full && load->found.eventful == 0 &&
        write_timed(plan, load)) {
        load->writing = VV_WRITE_DIFFERENCE;
        return;
    }
    if (load->settings->mode == VV_OVERWRITE) {
        wipe_history(plan);
    }
    make_statements(plan, load);
    if (load->found.statements == load->found.imported) {
        return;
    }
    if (has_row_times(load)) {
        record_events(plan);
    }
    restate(plan, load);
    if (!vv_load_is_derived(load)) {
        guard_after_restating(plan, load);
    }
}

void vv_plan_write(VvPlan *plan, VvLoad *load) {
    if (load->writing == VV_WRITE_STATEMENTS) {
        write_many_times(plan, load);
    } else if (load->writing != VV_WRITE_FIRST) {
        write_one_time(plan, load);
    } else {
        write_first(plan, load);
    }
    /* Otherwise the difference has told what changed. */
    if (load->writing == VV_WRITE_STATEMENTS || load->facts.replaces) {
        RUN(plan, SQL(log, count_changes), .call = vv_load_count_changes);
    }
    if (load->writing == VV_WRITE_STATEMENTS && !vv_load_is_derived(load) &&
        load->restatement.old + load->restatement.closed > 0) {
        VIEW(plan, SQL(notices, old_rows));
        VIEW(plan, SQL(notices, restated_rows));
        ALIAS(plan, "sample", "after");
        CALL(plan, vv_load_warn_of_emptied);
    }
    if (defers_indexes(load)) {
        CALL(plan, vv_load_create_indexes);
    }
    CALL(plan, vv_load_finish_writing);
    if (load->writing == VV_WRITE_FIRST && limits_effects(load)) {
        CALL(plan, vv_load_check_counts);
    }
}
