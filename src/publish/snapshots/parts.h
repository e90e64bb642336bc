/* What the snapshot files share: one table of one snapshot, its rows and their digest. */
#ifndef VV_PUBLISH_SNAPSHOTS_PARTS_H
#define VV_PUBLISH_SNAPSHOTS_PARTS_H

#include "publish/contracts/contracts.h"
#include "publish/query/query.h"
#include "publish/snapshots/snapshots.h"

typedef struct {
    int64_t rows;
    char hex[33];
} VvDigest;

typedef struct {
    int64_t snapshot;
    VvReading reading; /* here, structure 0 means the stored table itself */
    VvDigest digest;   /* as registered */
} VvPart;

/* The VvPart of one snapshot, or of all for 0, by snapshot and table. They own their strings. */
GPtrArray *vv_parts_read(VvEngine *engine, int64_t snapshot, VarveError *error);
/* That of a table which a user named. VARVE_USAGE if there is none. */
const VvPart *vv_parts_need(const GPtrArray *parts, int64_t snapshot, const char *table,
                            VarveError *error);
/* A query for its rows, in no order. */
char *vv_part_query(VvEngine *engine, const VvModel *model, const VvPart *part, VarveError *error);
/* The names of its key among the columns of that query's `shape`, borrowed; or none. */
GPtrArray *vv_part_key(const VvModel *model, const VvPart *part, const VarveRows *shape);
/* The stored tables (VvTable, borrowed) that it reads. */
GPtrArray *vv_part_sources(const VvModel *model, const VvPart *part);
/* Covers each value's position, kind of type and text, and how often each row occurs. Names and
 * the order of rows do not count. One pass, in constant memory, on the engine. */
VvOk vv_query_digest(VvEngine *engine, const char *query, VvDigest *digest, VarveError *error);
/* The same for the rows that the part gives now. */
VvOk vv_part_digest(VvEngine *engine, const VvModel *model, const VvPart *part, VvDigest *digest,
                    VarveError *error);
bool vv_digest_equal(const VvDigest *a, const VvDigest *b);

#endif
