/* What `snapshot create` was asked for, with every default settled. */
#ifndef VV_PUBLISH_SNAPSHOTS_REQUEST_H
#define VV_PUBLISH_SNAPSHOTS_REQUEST_H

#include "publish/snapshots/parts.h"

typedef struct {
    const char *date;
    VvTime day;         /* its midnight, as if in UTC */
    VvPart common;      /* what its tables share */
    GPtrArray *tables;  /* their names, borrowed */
    GPtrArray *sources; /* VvTable, borrowed: each stored table that they read, once */
} VvSnapshotRequest;

/* Start from a zeroed struct, and clear it whatever the outcome. It borrows from `options`. */
VvOk vv_snapshot_request_read(VvSnapshotRequest *request, VvEngine *engine, const VvModel *model,
                              VvOptions options, VarveError *error);
void vv_snapshot_request_clear(VvSnapshotRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvSnapshotRequest, vv_snapshot_request_clear)

/* The part for tables[index], still without a digest. */
VvPart vv_snapshot_request_part(const VvSnapshotRequest *request, guint index);

#endif
