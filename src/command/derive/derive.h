/* Derived tables: their deliveries are their query's results, at the times when an input changed.
 * history/derived finds those times, and this runs the query and delivers it. Whatever writes needs
 * a transaction that holds the whole warehouse. `names` is vv_lineage_overlay's: all the tables
 * that there are, or are to be. */
#ifndef VV_COMMAND_DERIVE_DERIVE_H
#define VV_COMMAND_DERIVE_DERIVE_H

#include "command/session/session.h"

/* derive.c */

/* Brings the table up to date with its inputs as they are, and appends the number of each load to
 * `loads`. With an input that has had no load, it may wait instead, and notes that. It takes
 * `table`, the definition to load with, which is NULL if getting that failed. */
VvOk vv_derive(VvSession *session, const VvModel *names, VvTable *table, GArray *loads,
               VarveError *error);

/* lag.c; for any session. */

typedef struct {
    const VvTable *unloaded; /* an input that has no storage yet, or NULL */
    const VvTable *upstream; /* a derived table that it needs and that is behind, or NULL */
    guint times;             /* that it has yet to work out */
    VvTime first;            /* of those, and of the upstream ones; or VV_NO_TIME */
} VvDerivedLag;

/* A table that is not derived is never behind. */
VvOk vv_derived_lag(const VvSession *session, const VvModel *names, const char *name,
                    VvDerivedLag *lag, VarveError *error);
/* For one that is behind, as in "awaits the first load of plan". */
char *vv_derived_lag_text(VvDerivedLag lag);

static inline bool vv_derived_is_behind(VvDerivedLag lag) {
    return lag.unloaded != NULL || lag.upstream != NULL || lag.times > 0;
}

/* check.c */

/* VARVE_USAGE if a derived table of the applied model cannot be kept. */
VvOk vv_derived_check_all(VvEngine *engine, const VvModel *model, VarveError *error);
/* Warns of each such table that reads `input`. A rebuild must go ahead, so that a chain of tables
 * can be changed one by one. */
void vv_derived_warn_of_readers(const VvSession *session, const char *input);

/* reshape.c; for a rebuild, in this order. */

typedef struct VvResult VvResult;

/* Checks the query of `wanted`, and widens the numbers of `old` to its result's. */
VvResult *vv_reshape_begin(const VvSession *session, const VvTable *wanted, VvTable *old,
                           VarveError *error);
/* Gives `next` just the result's columns, in its order; the new ones arrive with `load`. Appends
 * what that changes to `changes`. */
void vv_reshape(const VvResult *result, const VvTable *wanted, VvTable *next, int64_t load,
                GPtrArray *changes);
void vv_result_free(VvResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvResult, vv_result_free)

/* erasure.c */

/* After an erasure, for each table downstream of it that has had a load, in order. It adds the
 * number of its erasure to `loads`, and leaves the aftermath to `written`. */
VvOk vv_derive_after_erasure(VvSession *session, const char *name, bool is_of_keys, GArray *loads,
                             VvWritten *written, VarveError *error);

#endif
