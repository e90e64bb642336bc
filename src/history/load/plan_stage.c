/* The ways to stage a delivery, and the choice among them. */
#include "history/load/plan.h"

/* No later step may need more of such a row than its key. A correction may replace the `ignore`
 * values that a version began with. */
static bool may_sift(const VvLoad *load) {
    const VvTable *table = load->table;
    return load->settings->mode == VV_FULL && !has_row_times(load) && !is_batched(load) &&
           !vv_settings_may_fill(load->settings) && !vv_table_is_keyless(table) &&
           !table->tracks_source && !table->tracks_contract &&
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
    if (found->misfits == 0 && !appends(load)) {
        ASK(plan, SQL(validate, has_duplicates, VV_FLAG("has_row_times", false)),
            .count = &found->first_duplicates);
    }
    if (found->misfits + found->first_duplicates == 0) {
        return VV_STAGE_IN_PLACE;
    }
    RUN(plan, SQL(stage, take_back));
    return stage_whole(plan, load);
}

static void stage_unknown(VvPlan *plan, VvLoad *load) {
    use_one_thread(plan, load, true);
    read_input(plan, load, SQL(stage, whole));
    use_one_thread(plan, load, false);
    EXPECT(plan, load->entry.rows, load->facts.stored_rows);
    if (load->is_full) {
        RUN(plan, SQL(sieve, unticked), .with = vv_load_bring_listed);
    } else {
        RUN(plan, SQL(sieve, ticked), .with = vv_load_bring_listed);
        RUN(plan, SQL(sieve, staged_ids));
    }
    ALIAS(plan, "chosen", "unticked");
    RUN(plan, SQL(sieve, mark));
    RUN(plan, SQL(sieve, prior, VV_FLAG("may_correct", !load->facts.in_order)));
    RUN(plan, SQL(sieve, others));
    ASK(plan, SQL(sieve, suspects), .with = vv_load_find_doubles);
}

/* Settling a key that comes twice takes all its rows, so then the sieve has another round. Returns
 * false if it gives up. */
static bool stage_sieved(VvPlan *plan, VvLoad *load) {
    const VvFindings *found = &load->found;
    for (int round = 0; round <= found->sieve_retries; round++) {
        CALL(plan, vv_load_sieve);
        if (round < found->sieve_retries || !found->sieve_gave_up) {
            stage_unknown(plan, load);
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

/* Whether most rows are likely to change, and only the insert will need their values. */
static bool may_sift_changes(const VvLoad *load) {
    const VvFacts *facts = &load->facts;
    return load->sieving.sieve != NULL && (load->found.sieve_gave_up || facts->is_reshaped) &&
           facts->in_order && !vv_table_has_policy(load->table, VV_ON_OVERWRITE) &&
           load->log->erasures == 0 && !vv_load_may_respell(load);
}

/* Most of a daily extract is yesterday's. Staging only the rest keeps the load in memory. */
static VvStaging sift_while_reading(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    const VvArgument sifts_changes = VV_FLAG("sifts_changes", may_sift_changes(load));
    if (may_sift_changes(load)) {
        CALL(plan, vv_load_count_held);
    }
    const int64_t stride = vv_sample_stride(found->held);
    read_input(plan, load,
               SQL(stage, sift, sifts_changes, VV_INT("stride", stride),
                   VV_FLAG("keeps_sample", may_sift_changes(load) && stride > 1)));
    ASK(plan, SQL(stage, count_matched), .count = &found->matched);
    if (found->matched >= load->entry.rows / 2) { /* copy the smaller part */
        RUN(plan, SQL(stage, sifted_rows));
        VIEW(plan, SQL(stage, sifted_repeats, sifts_changes));
    } else {
        RUN(plan, SQL(stage, sifted_repeats, sifts_changes));
        ALIAS(plan, "stage", "sifted");
        RUN(plan, SQL(stage, drop_matched));
    }
    ALIAS(plan, "chosen", "repeats");
    RUN(plan, SQL(sieve, mark));
    RUN(plan, SQL(stage, sifted_unmatched));
    if (found->matched > 0) {
        ASK(plan, SQL(stage, sifted_twice, VV_INT("matched_rows", found->matched)),
            .count = &found->sifted_twice);
    }
    if (found->sifted_twice > 0) {
        return stage_whole(plan, load);
    }
    return may_sift_changes(load) ? VV_STAGE_UNMATCHED : VV_STAGE_SIFTED;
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

/* The same for a query's result in a lake: it is hashed as it is joined, and not written again. */
static VvStaging sift_in_lake(VvPlan *plan, VvLoad *load) {
    VvFindings *found = &load->found;
    CALL(plan, vv_load_count_queried);
    VIEW(plan, SQL(stage, deliver));
    RUN(plan, SQL(stage, unpaired), .count = &found->unpaired);
    RUN(plan, SQL(stage, unpaired_rows), .count = &found->staged);
    VIEW(plan, SQL(stage, unpaired_versions));
    ALIAS(plan, "chosen", "unmatched");
    RUN(plan, SQL(sieve, prior, VV_FLAG("may_correct", !load->facts.in_order)));
    RUN(plan, SQL(sieve, others));
    ASK(plan,
        SQL(stage, others_twice, VV_INT("matched_rows", load->entry.rows - found->staged),
            VV_INT("unmatched_keys", found->unpaired - found->staged)),
        .count = &found->sifted_twice);
    if (found->sifted_twice > 0) {
        return stage_whole(plan, load);
    }
    VIEW(plan, SQL(sieve, known));
    VIEW(plan, SQL(stage, paired_repeats));
    return VV_STAGE_PAIRED;
}

static void view_held(VvPlan *plan, const VvLoad *load) {
    VIEW(plan, load->facts.in_order ? SQL(stage, open_versions) : SQL(stage, versions_at));
}

/* The versions keep no sequence, which an event needs. */
static bool may_stage_in_place(const VvLoad *load) {
    const VvFacts *facts = &load->facts;
    return facts->is_empty && (facts->reads_in_place || facts->stays_in_lake) &&
           !is_batched(load) && !vv_settings_may_fill(load->settings) &&
           (!has_row_times(load) || (facts->is_timed && load->settings->sequence == NULL));
}

/* The cheapest way that is exact. Each falls back on a dearer one if it finds that it is not. */
VvStaging vv_plan_stage(VvPlan *plan, VvLoad *load) {
    const VvFacts *facts = &load->facts;
    if (!is_batched(load)) {
        view_held(plan, load);
    }
    if (facts->is_sifted) {
        stage_whole(plan, load);
        CALL(plan, vv_load_take_sifted);
        return VV_STAGE_SIFTED;
    }
    if (may_stage_in_place(load)) {
        return stage_in_place(plan, load);
    }
    if (facts->has_cache && stage_sieved(plan, load)) {
        return VV_STAGE_SIEVED;
    }
    if (facts->stays_in_lake && !facts->is_empty && may_sift(load) && !vv_load_may_respell(load)) {
        return sift_in_lake(plan, load);
    }
    if (facts->is_empty || facts->is_printed || facts->is_slight ||
        dialect_of(load)->has_slow_statements || !may_sift(load)) {
        return stage_whole(plan, load);
    }
    return facts->reads_in_place ? sift_while_reading(plan, load) : sift_once_brought(plan, load);
}

/* Gives every way of staging the same result: what it did not narrow down is the whole table. */
void vv_plan_complete_stage(VvPlan *plan, const VvLoad *load) {
    if (is_batched(load)) {
        ASK(plan, SQL(stage, batch_times, VV_FLAG("has_suppressed", load->entry.suppressed > 0)),
            .with = vv_load_read_batch_times);
        view_held(plan, load);
    }
    if (load->facts.drops_batches) {
        RUN(plan, SQL(stage, drop_earlier_batches));
    }
    if (load->staging != VV_STAGE_SIEVED && load->staging != VV_STAGE_PAIRED) {
        ALIAS(plan, "prior", "held");
        ALIAS(plan, "known", "keys");
    }
    if (load->staging == VV_STAGE_WHOLE) {
        ALIAS(plan, "unmatched", "held");
    }
}
