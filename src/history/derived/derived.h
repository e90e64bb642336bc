/* What a derived table has worked out, and what it has yet to. All of it follows from the log and
 * the inputs' versions, so nothing is written when an input is. docs/reference/derived.md has the
 * rules.
 *
 * The table has a full delivery at each time at which an input changes. So only the times within
 * which an input differs from what was last read need its query, and the time at which that ends.
 */
#ifndef VV_HISTORY_DERIVED_DERIVED_H
#define VV_HISTORY_DERIVED_DERIVED_H

#include "history/log/log.h"

/* What an entry of a derived table's log says of its inputs. */
typedef struct {
    int64_t known;  /* they were read as known at this load; 0 if every time is to be worked out */
    VvTime starts;  /* their first delivery, on the table's grain; or VV_NO_TIME */
    char terms[41]; /* a digest of what else decides the result, such as their types */
} VvDerivation;

/* As an entry's `flags`, which start with "derived=". Part of the stored format. */
char *vv_derivation_encode(const VvDerivation *derivation);
/* The same for an erasure. With a time before which it could not work the table out, the tables
 * that read this one learn that it concerns their whole past. */
char *vv_derivation_encode_erasure(const VvDerivation *derivation, VvTime kept_to);
/* False, and all at 0, for an entry without one. */
bool vv_derivation_decode(const VvLogEntry *entry, VvDerivation *derivation);

typedef struct {
    GArray *times; /* VvTime, rising */
    VvDerivation derivation;
    VvTime fixed_to;      /* a prune has fixed the times before; or VV_NO_TIME */
    const VvTable *timed; /* an input that has had row times, or NULL */
    int64_t most_rows;    /* that an input has stored, about */
    bool has_erasures;    /* an input has had one since */
    VvTime erased_from;   /* the first time that those concern, or VV_NO_TIME */
    bool is_undated;      /* they may concern earlier ones, whose rows their input has lost */
} VvArrears;

typedef enum {
    VV_ALL_NEWS,
    VV_ONLY_ERASURES /* as far as the inputs still answer as they were known */
} VvNews;

/* `inputs` are VvTable items that have storage. `table` need not. */
VvArrears *vv_arrears_find(VvEngine *engine, const VvTable *table, const GPtrArray *inputs,
                           VvNews news, VarveError *error);
void vv_arrears_free(VvArrears *arrears);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvArrears, vv_arrears_free)

/* Before the times are delivered by several loads, in order. Each load's rows then hold on until
 * the next load or the next old version. Else the old rows would resume at each next time, and a
 * change of every row would be written once for every time. */
VvOk vv_arrears_supersede(VvEngine *engine, const VvTable *table, const VvArrears *arrears,
                          VarveError *error);

/* The time at which the inputs are read for its delivery at `time`: that, or the day's last. */
VvTime vv_derived_moment(const VvTable *table, VvTime time);

#endif
