#include "history/restate/restate.h"

#include "history/store/store.h"

VvRestatement vv_restatement_of(const VvLog *log, const VvLogEntry *entry, VvTime earliest) {
    VvRestatement restatement = {
        .withdrawn = entry->undoes,
        .is_reload = vv_entry_is(entry, "reload"),
        .withdraws_reload =
            entry->undoes != 0 && vv_entry_is(vv_log_find(log, entry->undoes), "reload"),
    };
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(log, i);
        if (vv_entry_stands(log, past) && past->latest_at >= earliest) {
            restatement.may_be_covered = true;
            restatement.has_reloads |= vv_entry_is(past, "reload");
        }
    }
    return restatement;
}

static VvStatement wanted(const VvRestatement *restatement, bool is_split, bool are_new) {
    return SQL(restate, wanted, VV_INT("withdrawn", restatement->withdrawn),
               VV_FLAG("is_split", is_split), VV_FLAG("are_new", are_new));
}

/* A version takes its values from a statement or from an old row. Joining it to many whole rows of
 * both kinds at once would hold more than DuckDB can spill. */
static void choose_versions(VvPlan *plan, const VvRestatement *restatement) {
    if (restatement->old <= VV_GROUP_ROWS) {
        RUN(plan, wanted(restatement, false, false));
        return;
    }
    VIEW(plan, wanted(restatement, true, true));
    ALIAS(plan, "stated", "wanted");
    VIEW(plan, wanted(restatement, true, false));
    RUN(plan, SQL(restate, wanted_in_halves));
}

void vv_restate_plan(VvPlan *plan, VvRestatement *restatement) {
    const int64_t withdrawn = restatement->withdrawn;
    RUN(plan, SQL(restate, affected));
    RUN(plan, SQL(restate, old), .count = &restatement->old);
    if (restatement->may_be_covered) {
        RUN(plan, SQL(restate, covered));
    }
    RUN(plan, SQL(restate, points, VV_INT("withdrawn", withdrawn),
                  VV_FLAG("is_reload", restatement->is_reload),
                  VV_FLAG("withdraws_reload", restatement->withdraws_reload),
                  VV_FLAG("may_be_covered", restatement->may_be_covered),
                  VV_FLAG("has_reloads", restatement->has_reloads)));
    RUN(plan, SQL(restate, keep_apart));
    RUN(plan, SQL(restate, runs));
    choose_versions(plan, restatement);
    if (restatement->old > 0) {
        RUN(plan, SQL(restate, retire), .count = &restatement->retired);
        RUN(plan, SQL(restate, close), .count = &restatement->closed);
    }
    RUN(plan, SQL(restate, insert), .count = &restatement->written);
}

static void plan_alone(VvPlan *plan, void *restatement) {
    vv_restate_plan(plan, restatement);
}

VvOk vv_restate(const VvSql *sql, const VvLog *log, VvLogEntry *entry, VvTime earliest,
                bool *altered) {
    vv_scope_int(sql->scope, "load", entry->load);
    vv_scope_int(sql->scope, "last_row_id", entry->last_row_id);
    vv_scope_time(sql->scope, "earliest_at", earliest);
    VvRestatement restatement = vv_restatement_of(log, entry, earliest);
    const bool done = vv_plan_run(sql, plan_alone, &restatement);
    entry->last_row_id += restatement.written;
    *altered = restatement.retired + restatement.closed > 0;
    return done;
}
