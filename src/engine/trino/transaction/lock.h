/* The warehouse's one writer's lock. A writer makes the view varve_work.lock_ID and then lists the
 * schema: it holds the lock if no other living writer has such a view. As no name is ever used
 * twice, removing a dead writer's view can never remove a living one's. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_LOCK_H
#define VV_ENGINE_TRINO_TRANSACTION_LOCK_H

#include "base/sql/lexer/lexer.h"
#include "engine/trino/client/client.h"

#define VV_TRINO_WORK "varve_work"

/* What varve_work holds. Each name is KIND_ID or KIND_ID_MORE. */
typedef struct {
    GPtrArray *names;
    VvTime now;    /* by the coordinator's clock, just before the listing */
    int64_t asked; /* by this machine's, just before that */
} VvTrinoListing;

VvTrinoListing *vv_trino_list(VvTrino *trino, VarveError *error);
void vv_trino_listing_free(VvTrinoListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTrinoListing, vv_trino_listing_free)

/* An ID starts with the time of its making. */
typedef struct {
    char text[25];
} VvTrinoId;

VvTrinoId vv_trino_id_new(void);
/* False unless `name` is of `kind`. */
bool vv_trino_id_in(const char *name, const char *kind, VvTrinoId *id);
VvTime vv_trino_id_time(const VvTrinoId *id);

typedef struct VvTrinoLock VvTrinoLock;

/* Waits for a living holder, and removes the lock of a dead one.
 * `listing` gets a listing made under the lock. */
VvTrinoLock *vv_trino_lock_take(VvTrino *trino, const VvTrinoId *id, double wait_seconds,
                                VvTrinoListing **listing, VarveError *error);
/* False, for good, once another writer may have taken over. It sends nothing. */
VvOk vv_trino_lock_holds(VvTrinoLock *lock, VarveError *error);
/* Drops the view, if it can. */
void vv_trino_lock_release(VvTrinoLock *lock);

#endif
