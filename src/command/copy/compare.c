/* Reads the copy back, and compares it with the original. */
#include <inttypes.h>

#include "command/copy/private.h"
#include "publish/snapshots/snapshots.h"

/* The columns of a finding. */
enum { SNAPSHOT, TABLE, FINDING };

/* `engine` is the original's or the copy's. */
static VvOk sum_up(const VvCopy *copy, const VvStored *stored, VvEngine *engine, bool has_one_zero,
                   VvChecksum *checksum) {
    VvEngine *original = copy->original->engine;
    const VvEngine *peer = engine == original && copy->engine != NULL ? copy->engine : original;
    g_autofree char *query = vv_stored_query(stored, engine, has_one_zero, copy->error);
    return (query != NULL && vv_checksum(engine, peer, query, checksum, copy->error)) ||
           vv_stored_blame(stored, copy->error);
}

VvOk vv_copy_sum_original(VvCopy *copy) {
    bool is_well = true;
    for (guint i = 0; is_well && i < copy->stored->len; i++) {
        VvStored *stored = copy->stored->pdata[i];
        is_well = sum_up(copy, stored, copy->original->engine, false, &stored->checksum);
    }
    return is_well;
}

static bool are_equal(VvChecksum a, VvChecksum b) {
    return a.rows == b.rows && a.sum == b.sum;
}

/* DuckDB's compression may turn one zero of a double into the other, which is the same value to
 * every hash. Ruling that out takes a second reading of the original, so it waits for a mismatch.
 */
static VvOk compare_stored(const VvCopy *copy, const VvStored *stored) {
    VvChecksum wanted = stored->checksum;
    VvChecksum found = {0};
    if (!sum_up(copy, stored, copy->engine, false, &found) ||
        (!are_equal(found, wanted) &&
         !(sum_up(copy, stored, copy->original->engine, true, &wanted) &&
           sum_up(copy, stored, copy->engine, true, &found)))) {
        return false;
    }
    if (are_equal(found, wanted)) {
        return true;
    }
    vv_fail(copy->error, VARVE_FAILURE,
            "the %" PRId64 " rows of the copy differ from the %" PRId64 " of the original",
            found.rows, wanted.rows);
    vv_hint(copy->error, "the copy was discarded; run `varve verify` on the original, and look for "
                         "a trigger on the target or a failing disk");
    return vv_stored_blame(stored, copy->error);
}

VvOk vv_copy_compare_rows(const VvCopy *copy) {
    bool is_same = true;
    for (guint i = 0; is_same && i < copy->stored->len; i++) {
        vv_progress(vv_engine_monitor(copy->engine), "comparing", i, copy->stored->len);
        is_same = compare_stored(copy, copy->stored->pdata[i]);
    }
    return is_same;
}

static VarveRows *find_damage(VvEngine *engine, const VvModel *model, int64_t snapshot,
                              VarveError *error) {
    VarveRows *findings = vv_snapshots_verify(engine, model, snapshot, error);
    if (findings != NULL) {
        vv_error_clear(error);
    }
    return findings;
}

/* A copy is wanted most when something is wrong with the original, so that does not stop it. */
static VvOk excuse(const VvCopy *copy, const VarveRows *finding) {
    const int64_t snapshot = vv_rows_int(finding, SNAPSHOT);
    const char *table = varve_rows_text(finding, TABLE, NULL);
    g_autoptr(VarveRows) own =
        find_damage(copy->original->engine, copy->original->applied, snapshot, copy->error);
    while (vv_rows_next(own, copy->error)) {
        if (g_str_equal(varve_rows_text(own, TABLE, NULL), table)) {
            vv_notify(vv_engine_monitor(copy->engine), VARVE_WARNING, "run `varve snapshot verify`",
                      "snapshot %" PRId64 ", table %s, is damaged in the original and in the copy",
                      snapshot, table);
            return true;
        }
    }
    if (!vv_rows_ok(own)) {
        return false;
    }
    vv_fail(copy->error, VARVE_REFUSED,
            "snapshot %" PRId64 ", table %s, would not be the same on %s: %s", snapshot, table,
            copy->dialect->title, varve_rows_text(finding, FINDING, NULL));
    return vv_hint(copy->error,
                   "nothing was written; its rules mean something else there: keep to one engine, "
                   "or give it up with `varve snapshot drop %" PRId64 " --yes`",
                   snapshot);
}

VvOk vv_copy_compare_snapshots(const VvCopy *copy) {
    g_autoptr(VarveRows) findings = find_damage(copy->engine, copy->model, 0, copy->error);
    while (vv_rows_next(findings, copy->error)) {
        if (!excuse(copy, findings)) {
            return false;
        }
    }
    return vv_rows_ok(findings);
}
