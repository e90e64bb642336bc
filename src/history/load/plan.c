/* The plan of a load: every decision on how to stage and write, and the steps that follow.
 *
 *   stage -> validate -> cover -> diff -> write -> log
 *
 * It reads the model, the facts and the findings, and does nothing. Where a finding is still at
 * zero, the steps that it would call for are added once it is known. */
#include "history/load/state.h"
#include "history/store/store.h"

/* From so many differing rows on, the input may be read again to insert them. */
enum { REREAD_ROWS = 100000 };

static const VvDialect *dialect_of(const VvLoad *load) {
    return vv_engine_dialect(load->sql.engine);
}

static bool has_row_times(const VvLoad *load) {
    return load->settings->time_column != NULL;
}

static bool is_batched(const VvLoad *load) {
    return load->settings->batch_column != NULL;
}

static bool limits_effects(const VvLoad *load) {
    return vv_settings_limit_effects(load->settings);
}

/* Stage */

/* No later step may need more of such a row than its key. A correction may replace the `ignore`
 * values that a version began with. */
bool vv_load_may_skip_repeats(const VvLoad *load) {
    const VvTable *table = load->table;
    return load->settings->mode == VV_FULL && !has_row_times(load) && !is_batched(load) &&
           !vv_table_is_keyless(table) && !table->tracks_source && !table->tracks_contract &&
           (load->facts.in_order || !vv_table_has_policy(table, VV_ON_IGNORE));
}

static void read_input(VvPlan *plan, VvLoad *load, VvStatement statement) {
    RUN(plan, statement, .count = &load->entry.rows, .with = vv_load_read);
}

static VvStaging stage_whole(VvPlan *plan, VvLoad *load) {
    read_input(plan, load, SQL(stage, whole));
    EXPECT(plan, load->entry.rows, load->facts.stored_rows);
    return VV_STAGE_WHOLE;
}

/* A first load is mostly faultless, and staging it would double the work. */
static VvStaging stage_in_place(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    read_input(plan, load, SQL(stage, insert_unchecked));
    VIEW(plan, SQL(stage, inserted));
    ASK(plan, SQL(stage, count_misfits), .count = &found->misfits);
    if (found->misfits == 0) {
        ASK(plan, SQL(validate, has_duplicates), .count = &found->first_duplicates);
    }
    if (found->misfits + found->first_duplicates == 0) {
        return VV_STAGE_IN_PLACE;
    }
    RUN(plan, SQL(stage, take_back));
    return stage_whole(plan, load);
}

/* Settling a key that comes twice takes all its rows, so then the sieve has another round. Returns
 * false if it gives up. */
static bool stage_sieved(VvPlan *plan, VvLoad *load) {
    const VvFindings *found = &load->found;
    for (int round = 0; round <= found->sieve_retries; round++) {
        CALL(plan, vv_load_sieve);
        if (round < found->sieve_retries || !found->sieve_gave_up) {
            read_input(plan, load, SQL(stage, whole));
            EXPECT(plan, load->entry.rows, load->facts.stored_rows);
            RUN(plan, SQL(sieve, unticked), .with = vv_load_bring_unticked);
            RUN(plan, SQL(sieve, prior));
            RUN(plan, SQL(sieve, others));
            ASK(plan, SQL(sieve, other_ids), .with = vv_load_find_doubles);
        }
    }
    CALL(plan, vv_load_end_sieve);
    if (found->sieve_gave_up) {
        return false;
    }
    VIEW(plan, SQL(sieve, known));
    if (load->table->partition->len > 0 || load->table->entity_column != NULL) {
        VIEW(plan, SQL(sieve, unticked_keys));
    } else {
        ALIAS(plan, "unmatched", "unticked");
    }
    return true;
}

/* Most of a daily extract is yesterday's. Staging only the rest keeps the load in memory. */
static VvStaging sift_while_reading(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    read_input(plan, load, SQL(stage, sift));
    ASK(plan, SQL(stage, count_unchanged), .count = &found->unchanged);
    if (found->unchanged >= load->entry.rows / 2) { /* copy the smaller part */
        RUN(plan, SQL(stage, sifted_rows));
        VIEW(plan, SQL(stage, sifted_repeats));
    } else {
        RUN(plan, SQL(stage, sifted_repeats));
        ALIAS(plan, "stage", "sifted");
        RUN(plan, SQL(stage, drop_unchanged));
    }
    RUN(plan, SQL(stage, sifted_unmatched));
    if (found->unchanged > 0) {
        ASK(plan, SQL(stage, sifted_twice, VV_INT("matched_rows", found->unchanged)),
            .count = &found->sifted_twice);
    }
    return found->sifted_twice == 0 ? VV_STAGE_SIFTED : stage_whole(plan, load);
}

/* The same for a delivery that is brought whole anyway: one join spares later steps its bulk. */
static VvStaging sift_once_brought(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    read_input(plan, load, SQL(stage, deliver));
    EXPECT(plan, load->entry.rows, 0);
    RUN(plan, SQL(stage, unpaired), .count = &found->unpaired);
    CALL(plan, vv_load_expect_nothing);
    EXPECT(plan, found->unpaired, load->facts.stored_rows);
    RUN(plan, SQL(stage, unpaired_rows), .count = &found->staged);
    RUN(plan, SQL(stage, unpaired_versions));
    ASK(plan, SQL(stage, paired_twice, VV_INT("matched_rows", load->entry.rows - found->staged)),
        .count = &found->sifted_twice);
    if (found->sifted_twice == 0) {
        VIEW(plan, SQL(stage, paired_repeats));
        return VV_STAGE_SIFTED;
    }
    ALIAS(plan, "stage", "delivered");
    EXPECT(plan, load->entry.rows, load->facts.stored_rows);
    return VV_STAGE_WHOLE;
}

/* The cheapest way that is exact. Each falls back on a dearer one if it finds that it is not. */
static VvStaging stage(VvPlan *plan, VvLoad *load) {
    const VvFacts *facts = &load->facts;
    if (facts->is_empty && facts->reads_in_place && !has_row_times(load) && !is_batched(load)) {
        return stage_in_place(plan, load);
    }
    if (facts->has_cache && stage_sieved(plan, load)) {
        return VV_STAGE_SIEVED;
    }
    if (facts->is_empty || facts->is_printed || facts->is_slight ||
        dialect_of(load)->has_slow_statements || !vv_load_may_skip_repeats(load)) {
        return stage_whole(plan, load);
    }
    return facts->reads_in_place ? sift_while_reading(plan, load) : sift_once_brought(plan, load);
}

static void view_held(VvPlan *plan, const VvLoad *load) {
    VIEW(plan, load->facts.in_order ? SQL(stage, open_versions) : SQL(stage, versions_at));
}

/* Gives every way of staging the same result: what it did not narrow down is the whole table. */
static void complete_stage(VvPlan *plan, const VvLoad *load) {
    if (is_batched(load)) {
        ASK(plan, SQL(stage, batch_times, VV_FLAG("has_suppressed", load->entry.suppressed > 0)),
            .with = vv_load_read_batch_times);
        view_held(plan, load);
    }
    if (load->facts.drops_batches) {
        RUN(plan, SQL(stage, drop_earlier_batches));
    }
    if (load->staging != VV_STAGE_SIEVED) {
        ALIAS(plan, "prior", "held");
        ALIAS(plan, "known", "keys");
    }
    if (load->staging == VV_STAGE_WHOLE) {
        ALIAS(plan, "unmatched", "held");
    }
}

/* Validate */

static void validate_rows(VvPlan *plan, const VvLoad *load) {
    CALL(plan, vv_load_check_row_count);
    if (load->staging != VV_STAGE_IN_PLACE) {
        CALL(plan, vv_load_suppress);
        CHECK(plan, SQL(validate, bad_rows), .with = vv_load_check_bad_rows);
    }
}

/* Leaves one good row per key and time in the stage. */
static void settle_duplicates(VvPlan *plan, VvLoad *load) {
    const bool is_printed = load->facts.is_printed;
    const VvDuplicates policy = is_printed ? VV_DUPLICATES_REFUSE : load->settings->duplicates;
    ASK(plan, SQL(validate, has_duplicates), .count = &load->found.duplicates);
    if (load->found.duplicates == 0) {
        return;
    }
    const bool merges = !is_printed || dialect_of(load)->script.merges_duplicates;
    if (merges) {
        RUN(plan, SQL(validate, duplicates, VV_FLAG("last_wins", policy == VV_DUPLICATES_LAST)));
    }
    if (policy == VV_DUPLICATES_UNSET || policy == VV_DUPLICATES_REFUSE) {
        CHECK(plan, SQL(validate, clashes), .with = vv_load_check_clashes);
    } else if (policy == VV_DUPLICATES_REJECT) {
        RUN(plan, SQL(validate, reject_duplicates), .with = vv_load_reject);
    }
    if (merges) {
        RUN(plan, SQL(validate, drop_duplicates), .count = &load->entry.duplicates);
    }
}

static void validate_delivery(VvPlan *plan, VvLoad *load) {
    if (load->staging != VV_STAGE_IN_PLACE) {
        CALL(plan, vv_load_respell);
        settle_duplicates(plan, load);
    }
    /* Events stand each for themselves: a bad one takes no good one with it. */
    if (load->entry.rejected > 0 && (load->is_full || !has_row_times(load))) {
        RUN(plan, SQL(validate, reject_companions), .with = vv_load_reject);
    }
    CHECK(plan, SQL(validate, order), .call = vv_load_check_order);
    if (load->facts.is_printed && load->is_full) { /* now, since some engines cannot roll back */
        CHECK(plan, SQL(validate, removals));
    }
    if (load->facts.is_printed && limits_effects(load)) {
        CHECK(plan, SQL(validate, changes_and_adds));
    }
}

/* Cover */

static VvWriting choose_writing(const VvLoad *load) {
    if (load->facts.has_batches || has_row_times(load)) {
        return VV_WRITE_STATEMENTS;
    }
    if (load->facts.is_empty && load->entry.rejected == 0) {
        return VV_WRITE_FIRST;
    }
    return load->settings->mode == VV_OVERWRITE ? VV_WRITE_OVER : VV_WRITE_DIFFERENCE;
}

/* Building an index at once beats adding so many rows to it. */
static bool defers_indexes(const VvLoad *load) {
    return load->writing == VV_WRITE_FIRST && load->entry.rows >= VV_MANY_ROWS;
}

static void identify_keys(VvPlan *plan, const VvLoad *load) {
    if (defers_indexes(load)) {
        CALL(plan, vv_load_drop_indexes);
    }
    if (load->writing == VV_WRITE_FIRST) {
        RUN(plan, SQL(coverage, add_first_keys));
        VIEW(plan, SQL(coverage, keyed_by_place));
    } else {
        RUN(plan, SQL(coverage, add_keys));
        RUN(plan, SQL(coverage, keyed));
    }
}

static void record_partitions(VvPlan *plan, const VvLoad *load) {
    g_autoptr(GPtrArray) partition = vv_table_partition(load->table);
    const bool has_repeats = load->staging == VV_STAGE_SIEVED || load->staging == VV_STAGE_SIFTED;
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
        RUN(plan, SQL(coverage, add_ranges));
    }
    if (has_rejects) {
        RUN(plan, SQL(coverage, keep_rejects));
    }
    if (has_rejects && load->is_full) {
        RUN(plan, SQL(coverage, add_spared));
    }
}

/* Diff and write */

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
    vv_restate_plan(plan, &load->restatement);
    ASK(plan, SQL(restate, count_begun), .count = &load->entry.versions);
}

/* The embedded engine reads a work table with one thread, and the input with all. Most of an
 * insert's time goes into compressing, so for the bulk of a large delivery it pays to
 * parse again. */
static void insert_difference(VvPlan *plan, VvLoad *load) {
    const bool rereads = load->facts.reads_in_place && load->staging != VV_STAGE_SIEVED &&
                         load->found.differing > MAX(REREAD_ROWS, load->entry.rows / 2);
    if (rereads) {
        VIEW(plan, SQL(write, reread));
    } else {
        ALIAS(plan, "arrivals", "stage");
    }
    CALL(plan, vv_load_join_as_written);
    RUN(plan, SQL(write, insert), .count = &load->found.inserted,
        .with = rereads ? vv_load_read : NULL);
    CALL(plan, vv_load_join_freely);
}

static void close_and_insert(VvPlan *plan, VvLoad *load) {
    const VvFindings *found = &load->found;
    if (found->differing > found->difference.added) {
        RUN(plan, load->staging == VV_STAGE_SIEVED ? SQL(write, close_few) : SQL(write, close));
    }
    if (found->differing > found->difference.removed) {
        insert_difference(plan, load);
    }
}

static void write_difference(VvPlan *plan, VvLoad *load) {
    if (load->facts.is_printed && dialect_of(load)->script.restates) {
        /* It has the steps of both ways, and gives the rows to one. */
        RUN(plan, SQL(script, late));
        RUN(plan, SQL(script, leave_to_restatement));
        close_and_insert(plan, load);
        restate(plan, load);
    } else if (load->facts.is_printed || (load->facts.in_order && load->found.refreshed == 0)) {
        close_and_insert(plan, load);
    } else if (load->found.differing > 0) {
        RUN(plan, SQL(diff, as_statements));
        restate(plan, load);
    }
}

static void write_one_time(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    VIEW(plan, SQL(diff, absent));
    RUN(plan, SQL(diff, label, VV_FLAG("may_correct", !load->facts.in_order)),
        .count = &found->differing);
    if (vv_load_is_within_import(load)) {
        ASK(plan, SQL(validate, new_difference), .with = vv_load_check_import);
        RUN(plan, SQL(validate, drop_imported_times));
        return;
    }
    if (load->staging != VV_STAGE_SIEVED) {
        EXPECT(plan, found->differing, load->facts.stored_rows);
    }
    if (found->differing > 0) {
        RUN(plan, SQL(diff, count), .with = vv_load_count_difference);
        if (found->difference.added > 0 && found->difference.removed > 0 && load->is_full) {
            CALL(plan, vv_load_warn_of_zeros);
        }
        CALL(plan, vv_load_check_removals);
        ALIAS(plan, "before", "held");
        VIEW(plan, SQL(notices, differing_rows));
        CALL(plan, vv_load_warn_of_emptied);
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
    if (load->is_full) {
        RUN(plan, SQL(diff, absences, VV_FLAG("has_rejects", load->entry.rejected > 0)));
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
    if (load->is_full) {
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

static void write_many_times(VvPlan *plan, VvLoad *load) {
    if (!load->facts.has_batches) {
        guard_before_restating(plan, load);
    }
    if (load->settings->mode == VV_OVERWRITE) {
        wipe_history(plan);
    }
    make_statements(plan, load);
    if (load->found.statements == load->found.imported) {
        return;
    }
    if (has_row_times(load)) {
        ASK(plan, SQL(diff, span), .with = vv_load_find_span);
        RUN(plan, SQL(coverage, add_events));
    }
    restate(plan, load);
    guard_after_restating(plan, load);
}

static void write_versions(VvPlan *plan, VvLoad *load) {
    if (load->writing == VV_WRITE_STATEMENTS) {
        write_many_times(plan, load);
    } else if (load->writing != VV_WRITE_FIRST) {
        write_one_time(plan, load);
    } else if (load->staging != VV_STAGE_IN_PLACE) {
        RUN(plan, SQL(write, insert_first), .count = &load->entry.versions);
    }
    /* Otherwise the difference has told what changed. */
    if (load->writing == VV_WRITE_STATEMENTS || load->facts.replaces) {
        RUN(plan, SQL(log, count_changes), .call = vv_load_count_changes);
    }
    if (load->writing == VV_WRITE_STATEMENTS && load->restatement.old > 0) {
        VIEW(plan, SQL(notices, old_rows));
        VIEW(plan, SQL(notices, restated_rows));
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

/* The whole */

/* Where it must take turns with other loads, it does so only once the slow part is done. */
static void stage_and_number(VvPlan *plan, VvLoad *load) {
    const bool takes_turns = vv_engine_takes_turns(load->sql.engine);
    if (!takes_turns) {
        CALL(plan, vv_load_bind_number);
    }
    if (!is_batched(load)) {
        view_held(plan, load);
    }
    load->staging = stage(plan, load);
    if (load->facts.is_printed) {
        RUN(plan, SQL(script, this));
    }
    if (load->facts.is_printed && has_row_times(load)) {
        RUN(plan, SQL(script, span));
    }
    validate_rows(plan, load);
    if (takes_turns) {
        CALL(plan, vv_load_bind_number);
    }
    CALL(plan, vv_load_keep_spellings);
    complete_stage(plan, load);
}

void vv_load_plan(VvPlan *plan, void *job) {
    VvLoad *load = job;
    stage_and_number(plan, load);
    validate_delivery(plan, load);
    load->writing = choose_writing(load);
    record_coverage(plan, load);
    write_versions(plan, load);
    CALL(plan, vv_load_warn_if_keyless);
    RUN(plan, SQL(log, append), .call = vv_load_append_entry);
}

VvPlan *vv_load_plan_for_print(const VvSql *sql, VvTable *table, const VvSettings *settings) {
    VvLoad load = {
        .sql = *sql,
        .table = table,
        .settings = settings,
        .is_full = settings->mode != VV_DELTA,
        .facts = {.is_printed = true},
        .found = {.duplicates = 1, .differing = 1, .statements = 1},
        .restatement = {.is_reload = settings->mode == VV_RELOAD,
                        .may_be_covered = true,
                        .has_reloads = true,
                        .old = 1},
    };
    VvPlan *plan = vv_plan_new();
    vv_load_bind_settings(&load);
    vv_load_plan(plan, &load);
    return plan;
}
