/* Snapshots: readings of the warehouse that return the same rows ever after. The registry in
 * varve_meta holds where to look and a digest of what was seen there, and no rows. */
#ifndef VV_PUBLISH_SNAPSHOTS_SNAPSHOTS_H
#define VV_PUBLISH_SNAPSHOTS_SNAPSHOTS_H

#include "base/options.h"
#include "engine/engine.h"
#include "model/model.h"

/* Inside a transaction. `options` are those of varve_snapshot_create. Returns the registry row. */
VarveRows *vv_snapshot_create(VvEngine *engine, const VvModel *model, VvOptions options,
                              VarveError *error);

/* Gives one up, and logs that. Its registry row stays, which this returns. */
VarveRows *vv_snapshot_drop(VvEngine *engine, const VvModel *model, int64_t id, VarveError *error);
/* Follows a stored table to its new name. */
VvOk vv_snapshots_rename(VvEngine *engine, const char *name, const char *new_name,
                         VarveError *error);

/* The snapshot that a user's `text` names; 0 for NULL. An unknown or dropped one is VARVE_USAGE. */
VvOk vv_snapshot_find(VvEngine *engine, const char *text, int64_t *id, VarveError *error);
/* The registry row of one snapshot, or of all for 0. */
VarveRows *vv_snapshot_list(VvEngine *engine, int64_t id, VarveError *error);
/* One row per table, source table and entity. */
VarveRows *vv_snapshot_details(VvEngine *engine, int64_t id, VarveError *error);
/* A stream in key order. The options are those of vv_page_rows, and "restated". */
VarveRows *vv_snapshot_show(VvEngine *engine, const VvModel *model, int64_t id, const char *table,
                            VvOptions options, VarveError *error);
/* How its restated form differs, as varve_changes gives that. The restated form has the same time,
 * columns and rules, and the rows that are known now. */
VarveRows *vv_snapshot_changes(VvEngine *engine, const VvModel *model, int64_t id,
                               const char *table, VvOptions options, VarveError *error);

/* Recomputes the digests of one snapshot, or of all for 0. With any finding the error is set, and
 * the findings are still returned. */
VarveRows *vv_snapshots_verify(VvEngine *engine, const VvModel *model, int64_t id,
                               VarveError *error);
/* After definitions changed: VARVE_USAGE if a snapshot's rows are no longer the same. `loaded` are
 * the tables whose loads made additions, or NULL if anything may have changed. */
VvOk vv_snapshots_guard(VvEngine *engine, const VvModel *model, const char *const *loaded,
                        VarveError *error);
/* After `repair`, as in "the prune", has rewritten the table: VARVE_REFUSED if a snapshot's rows
 * are no longer the same. */
VvOk vv_snapshots_outlast(VvEngine *engine, const VvModel *model, const VvTable *table,
                          const char *repair, VarveError *error);
/* Around an erasure from `tables` (VvTable). The first verifies the snapshots that read one, warns
 * of damaged ones, and returns the sound ones. The second gives new digests to those of them that
 * changed; `subject` is "key" or "column". */
GPtrArray *vv_snapshots_before_erasure(VvEngine *engine, const VvModel *model,
                                       const GPtrArray *tables, VarveError *error);
VvOk vv_snapshots_after_erasure(VvEngine *engine, const VvModel *model, const GPtrArray *sound,
                                const char *subject, VarveError *error);
/* Each is VARVE_REFUSED if a snapshot reads the table. */
VvOk vv_snapshots_allow_overwrite(VvEngine *engine, const VvTable *table, VarveError *error);
VvOk vv_snapshots_allow_drop(VvEngine *engine, const VvTable *table, VarveError *error);

/* Inside a transaction, makes the views pub_vN.T_snapshots of one version, or of all for 0.
 * `may_lag` is as for vv_lag_create. */
VvOk vv_snapshots_publish(VvEngine *engine, const VvModel *model, int64_t version, bool may_lag,
                          VarveError *error);

#endif
