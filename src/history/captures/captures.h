/* varve_meta.captures: how far the warehouse has followed each source's log. It is written in the
 * transaction of the loads, so that no change is lost or taken twice. */
#ifndef VV_HISTORY_CAPTURES_CAPTURES_H
#define VV_HISTORY_CAPTURES_CAPTURES_H

#include "engine/sql.h"

/* How one table of the source is kept: either `obstacle` is set, or the others are. */
typedef struct {
    char *obstacle; /* why it is read whole */
    char *oid;
    /* Digests of its definition there, and of how it is read here, at its last snapshot. */
    char *shape, *terms;
} VvThread;

/* One row; the statement captures/create explains the members. */
typedef struct {
    char *source, *url, *home, *slot, *position;
    VvTime last_at, checked_at;
    GHashTable *threads; /* VvThread, by SCHEMA.TABLE */
} VvCaptured;

/* Without texts or threads. */
VvCaptured *vv_captured_new(void);
void vv_captured_free(VvCaptured *captured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvCaptured, vv_captured_free)
/* Copies the thread. */
void vv_captured_add(VvCaptured *captured, const char *origin, VvThread thread);

/* VvCaptured. There are none in a warehouse that has followed no log. */
GPtrArray *vv_captures_read(VvEngine *engine, VarveError *error);
/* Both inside a transaction. `replaced` is the source of the row that it takes the place of, or
 * NULL. */
VvOk vv_captures_save(VvEngine *engine, const VvCaptured *captured, const char *replaced,
                      VarveError *error);
VvOk vv_captures_forget(VvEngine *engine, const char *source, VarveError *error);

/* What a table's log says of its capture. Absent loads are 0. */
typedef struct {
    int64_t last_captured;
    int64_t last_disturbance; /* an entry that may have made it differ from its source */
    VvTime spoken_until;      /* or VV_NO_TIME */
} VvStanding;

/* By the names of the tables. */
GHashTable *vv_captures_standings(VvEngine *engine, VarveError *error);

#endif
