/* What a table can no longer answer or take, after a prune or a rebuild. */
#include <inttypes.h>

#include "model/table/table.h"

VvOk vv_horizon_check_question(const VvTable *table, VvTime at, int64_t known_at,
                               VarveError *error) {
    const VvHorizon *horizon = &table->horizon;
    if (horizon->pruned_by != 0 && at != VV_NO_TIME && at < horizon->pruned_to) {
        const VvTimeText until = vv_time_text(horizon->pruned_to);
        vv_fail(error, VARVE_REFUSED,
                "%s has no answer for %s: the prune in load %" PRId64
                " deleted its history before %s",
                table->name, vv_time_text(at).text, horizon->pruned_by, until.text);
        return vv_hint(error, "ask about %s or later; the rest is only in the prune's --archive",
                       until.text);
    }
    if (known_at < horizon->known_from) {
        vv_fail(error, VARVE_REFUSED,
                "%s has no answer as known at load %" PRId64
                ": a prune or rebuild has deleted what was known before load %" PRId64,
                table->name, known_at, horizon->known_from);
        return vv_hint(error,
                       "ask about load %" PRId64 " or a later one, or about times: --at, or "
                       "--from and --to",
                       horizon->known_from);
    }
    return true;
}

VvOk vv_horizon_check_statement(const VvTable *table, const char *speaker, VvTime at,
                                VarveError *error) {
    const VvHorizon *horizon = &table->horizon;
    if (horizon->pruned_by != 0 && at <= horizon->pruned_to) {
        const VvTimeText until = vv_time_text(horizon->pruned_to);
        vv_fail(error, VARVE_REFUSED,
                "%s speaks of %s, but the prune in load %" PRId64 " fixed the history up to %s",
                speaker, vv_time_text(at).text, horizon->pruned_by, until.text);
        return vv_hint(error, "only times after %s can change: load the right rows for one of them",
                       until.text);
    }
    if (horizon->rekeyed_by != 0 && at < horizon->rekeyed_to) {
        const VvTimeText until = vv_time_text(horizon->rekeyed_to);
        vv_fail(error, VARVE_REFUSED,
                "%s speaks of %s, but the rebuild in load %" PRId64
                " changed how rows are keyed, and fixed the history up to %s",
                speaker, vv_time_text(at).text, horizon->rekeyed_by, until.text);
        return vv_hint(error, "load the right rows for %s or a later time", until.text);
    }
    return true;
}
