#include "history/restate/restate.h"

#include "history/store/store.h"

/* Tests set VARVE_CAPACITY, to have small restatements sliced too. */
int64_t vv_restatement_capacity(const VvEngine *engine, const VvTable *table) {
    enum { ROW_BYTES = 256, CELL_BYTES = 8 };
    const char *asked = g_getenv("VARVE_CAPACITY");
    if (!vv_engine_dialect(engine)->is_embedded) {
        return INT64_MAX;
    }
    return asked != NULL
               ? g_ascii_strtoll(asked, NULL, 10)
               : vv_engine_memory(engine) / (ROW_BYTES + CELL_BYTES * (int64_t)table->columns->len);
}

VvRestatement vv_restatement_of(const VvEngine *engine, const VvTable *table, const VvLog *log,
                                const VvLogEntry *entry, VvTime earliest) {
    VvRestatement restatement = {
        .most_rows = vv_restatement_capacity(engine, table),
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

static void work_out(VvPlan *plan, const VvRestatement *restatement) {
    if (restatement->may_be_covered) {
        RUN(plan, SQL(restate, covered));
    }
    RUN(plan, SQL(restate, points, VV_INT("withdrawn", restatement->withdrawn),
                  VV_FLAG("is_reload", restatement->is_reload),
                  VV_FLAG("withdraws_reload", restatement->withdraws_reload),
                  VV_FLAG("may_be_covered", restatement->may_be_covered),
                  VV_FLAG("has_reloads", restatement->has_reloads)));
    RUN(plan, SQL(restate, keep_apart));
    RUN(plan, SQL(restate, runs));
    choose_versions(plan, restatement);
}

/* The relations that a slice has a part of. From SLICE_INPUTS on, it makes them. */
static const struct {
    const char *part, *whole;
} SLICED[] = {{"statements", "all_statements"},
              {"old", "all_old"},
              {"affected", "all_affected"},
              {"wanted", "all_wanted"},
              {"points", "all_points"}};
enum { SLICE_INPUTS = 3 };

static void work_out_slice(VvPlan *plan, const VvRestatement *restatement, int64_t slice) {
    for (size_t i = 0; i < SLICE_INPUTS; i++) {
        ALIAS(plan, "whole", SLICED[i].whole);
        VIEW(plan, SQL(slices, part, VV_INT("slice", slice)));
        ALIAS(plan, SLICED[i].part, "part");
    }
    work_out(plan, restatement);
    for (size_t i = SLICE_INPUTS; i <= SLICE_INPUTS + (size_t)restatement->keeps_points; i++) {
        const VvStatement begin =
            i == SLICE_INPUTS ? SQL(slices, begin_wanted) : SQL(slices, begin_points);
        ALIAS(plan, "part", SLICED[i].part);
        if (slice > 0) {
            ALIAS(plan, "whole", SLICED[i].whole);
        }
        RUN(plan, slice > 0 ? SQL(slices, gather) : begin);
    }
}

static void work_out_in_slices(VvPlan *plan, const VvRestatement *restatement, int64_t rows) {
    enum { SLICES_IN_CAPACITY = 4 };
    const int64_t count = SLICES_IN_CAPACITY * rows / MAX(restatement->most_rows, 1);
    RUN(plan, SQL(slices, sort_statements));
    RUN(plan, SQL(slices, sort_old));
    RUN(plan, SQL(slices, number, VV_INT("count", count)));
    ALIAS(plan, "all_affected", "affected");
    for (int64_t slice = 0; slice < count; slice++) {
        work_out_slice(plan, restatement, slice);
    }
    for (size_t i = 0; i <= SLICE_INPUTS + (size_t)restatement->keeps_points; i++) {
        ALIAS(plan, SLICED[i].part, SLICED[i].whole);
    }
}

void vv_restate_plan_work(VvPlan *plan, VvRestatement *restatement) {
    const int64_t rows = restatement->statements + restatement->old;
    RUN(plan, SQL(restate, affected));
    RUN(plan, SQL(restate, old), .count = &restatement->old);
    if (rows > restatement->most_rows) {
        work_out_in_slices(plan, restatement, rows);
    } else {
        work_out(plan, restatement);
    }
}

void vv_restate_plan_write(VvPlan *plan, VvRestatement *restatement) {
    if (restatement->old > 0) {
        RUN(plan, SQL(restate, retire), .count = &restatement->retired);
        RUN(plan, SQL(restate, close), .count = &restatement->closed);
    }
    RUN(plan, SQL(restate, insert), .count = &restatement->written);
}

static void plan_alone(VvPlan *plan, void *restatement) {
    vv_restate_plan_work(plan, restatement);
    vv_restate_plan_write(plan, restatement);
}

VvOk vv_restate(const VvSql *sql, const VvTable *table, const VvLog *log, VvLogEntry *entry,
                VvTime earliest, int64_t statements) {
    vv_scope_int(sql->scope, "load", entry->load);
    vv_scope_int(sql->scope, "last_row_id", entry->last_row_id);
    vv_scope_time(sql->scope, "earliest_at", earliest);
    VvRestatement restatement = vv_restatement_of(sql->engine, table, log, entry, earliest);
    restatement.statements = statements;
    const bool done = vv_plan_run(sql, plan_alone, &restatement);
    entry->last_row_id += restatement.written;
    return done;
}
