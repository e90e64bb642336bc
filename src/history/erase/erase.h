/* Removes keys, or a column's values, from the storage, and keeps them out of later deliveries. All
 * runs inside a transaction. docs/how-to/erase-data.md tells what is left.
 *
 * Keys: vv_erasure_new, vv_erasure_find, and then either vv_erasure_lift, or vv_erasure_cascade if
 * it is wanted, vv_erasure_count and vv_erase. */
#ifndef VV_HISTORY_ERASE_ERASE_H
#define VV_HISTORY_ERASE_ERASE_H

#include "history/log/log.h"

/* A key as a user gave it. */
typedef struct {
    GPtrArray *parts; /* a text or NULL for each key column */
    int64_t line;     /* in its file, or 0 */
} VvGivenKey;

/* One table's share in an erasure. */
typedef struct {
    const VvTable *table;
    int64_t keys, versions, rejected; /* that go */
    int64_t load;                     /* its entry in the log, or 0 if nothing changed */
    char *secret;                     /* of its fingerprints */
    VvTime earliest_at; /* that changes. Its entry keeps it for the derived tables that read it. */
} VvErased;

/* Columns of `table` that hold keys of `target`. */
typedef struct {
    const VvTable *table, *target;
    const GPtrArray *columns; /* their names */
} VvReferrer;

typedef struct {
    VvSql sql;         /* whose scope has the work table `erasing` */
    GArray *tables;    /* VvErased; the first is the one whose keys were given */
    GArray *referrers; /* VvReferrer: those that the cascade followed */
    GArray *unknown;   /* guint: the places of the given keys that the table never had */
    int64_t erased_by; /* the last load that had erased one of them before, or 0 */
    bool has_registry;
} VvErasure;

VvErasure *vv_erasure_new(VvEngine *engine, const VvTable *table, VarveError *error);
void vv_erasure_free(VvErasure *erasure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvErasure, vv_erasure_free)

static inline VvErased *vv_erased(const VvErasure *erasure, guint place) {
    return &g_array_index(erasure->tables, VvErased, place);
}

/* Looks the VvGivenKey items up. VARVE_USAGE if the table never had any of them. */
VvOk vv_erasure_find(VvErasure *erasure, const GArray *keys);
/* Adds the keys that ever referred to those, and so on. It takes what it needs of `referrers`.
 * VARVE_USAGE for one whose columns cannot be compared with the key. */
VvOk vv_erasure_cascade(VvErasure *erasure, const GArray *referrers);
VvOk vv_erasure_count(VvErasure *erasure);
VvOk vv_erase(VvErasure *erasure);
/* Lets later loads bring the keys back, and the rows that refer to them. Appends the number of each
 * entry that it logs to `loads`. */
VvOk vv_erasure_lift(const VvErasure *erasure, GArray *loads);

/* column.c. `name` may also be that of a column which only withdrawn loads brought. */

/* VARVE_USAGE unless the table has such a column outside its key. Counts into `entry` the versions
 * that have a value in it, and the rejected rows that may. */
VvOk vv_erase_column_count(VvEngine *engine, const VvTable *table, const char *name,
                           VvLogEntry *entry, VarveError *error);
/* Each changes `table`, saves it, and logs the entry. */
VvOk vv_erase_column(VvEngine *engine, VvTable *table, const char *name, VvLogEntry *entry,
                     VarveError *error);
VvOk vv_erase_column_lift(VvEngine *engine, VvTable *table, const char *name, VvLogEntry *entry,
                          VarveError *error);
/* The load that erased it, if that stands; else 0. */
int64_t vv_erase_column_find(const VvTable *table, const VvLog *log, const char *name);

/* traces.c. A derived table that has been worked out again after an erasure in its inputs still has
 * the old rows, as withdrawn ones. These go, with any others that its query no longer gives. */

typedef struct {
    const VvTable *table;
    const GPtrArray *inputs; /* VvTable */
    int64_t since;           /* the last load before it was worked out again */
    VvTime fixed_to;   /* the keys that it changed lose their versions before then; or VV_NO_TIME */
    bool takes_all;    /* it could not be worked out, and every row goes */
    const char *flags; /* for the entry */
    /* A query for what that load would deliver for that time now, or "" if there is none. */
    char *(*redo)(void *context, int64_t load, VvTime at);
    void *context;

    /* Set by the call: its entry, the keys concerned, and the versions that are not replaced. */
    int64_t load, keys, lost;
} VvTraces;

VvOk vv_erase_traces(VvEngine *engine, VvTraces *traces, VarveError *error);
/* The versions that ended by `fixed_to`. */
VvOk vv_traces_count_fixed(VvEngine *engine, const VvTable *table, VvTime fixed_to, int64_t *count,
                           VarveError *error);

/* suppress.c. Moves the rows that an erasure keeps out from the work table `stage` to
 * `suppressed_rows`, and sets `has_suppressed`. Bad rows lose what may hold an erased column's
 * value. `sql` has the table's scope. */
VvOk vv_suppress(const VvSql *sql, const VvTable *table, const VvLog *log, int64_t *count);

#endif
