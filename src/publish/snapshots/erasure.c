/* An erasure is the one thing that changes a snapshot. A new digest must not hide other damage. */
#include <inttypes.h>

#include "publish/snapshots/parts.h"

static VvOk recompute(VvEngine *engine, const VvModel *model, const VvPart *part, VvDigest *now,
                      VarveError *error) {
    g_autofree char *query = vv_part_query(engine, model, part, error);
    return query != NULL && vv_query_digest(engine, query, now, error);
}

GPtrArray *vv_snapshots_before_erasure(VvEngine *engine, const VvModel *model, const VvTable *table,
                                       VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, 0, error);
    for (guint i = parts != NULL ? parts->len : 0; i-- > 0;) {
        const VvPart *part = parts->pdata[i];
        g_autoptr(GPtrArray) sources = vv_part_sources(model, part);
        const bool reads_table = g_ptr_array_find(sources, table, NULL);
        VvDigest now = {0};
        if (reads_table && !recompute(engine, model, part, &now, error)) {
            return NULL;
        }
        const bool is_sound = reads_table && vv_digest_equal(&now, &part->digest);
        if (reads_table && !is_sound) {
            vv_notify(vv_engine_monitor(engine), VARVE_WARNING, "run `varve snapshot verify`",
                      "snapshot %" PRId64 ", table %s, was damaged before, and keeps its digest",
                      part->snapshot, part->reading.table);
        }
        if (!is_sound) {
            g_ptr_array_remove_index(parts, i);
        }
    }
    return g_steal_pointer(&parts);
}

static VvOk renew(VvEngine *engine, const VvPart *part, VvDigest now, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_int(scope, "snapshot", part->snapshot);
    vv_scope_text(scope, "published", part->reading.table);
    vv_scope_int(scope, "row_count", now.rows);
    vv_scope_text(scope, "digest", now.hex);
    vv_notify(vv_engine_monitor(engine), VARVE_NOTE, NULL,
              "snapshot %" PRId64 ", table %s, held the key: its rows go from %" PRId64
              " to %" PRId64 ", and its digest from %s to %s",
              part->snapshot, part->reading.table, part->digest.rows, now.rows, part->digest.hex,
              now.hex);
    return vv_sql_run(&(VvSql){engine, scope, error}, SQL(snapshots, renew_digest));
}

VvOk vv_snapshots_after_erasure(VvEngine *engine, const VvModel *model, const GPtrArray *sound,
                                VarveError *error) {
    for (guint i = 0; i < sound->len; i++) {
        const VvPart *part = sound->pdata[i];
        VvDigest now = {0};
        if (!recompute(engine, model, part, &now, error) ||
            (!vv_digest_equal(&now, &part->digest) && !renew(engine, part, now, error))) {
            return false;
        }
    }
    return true;
}
