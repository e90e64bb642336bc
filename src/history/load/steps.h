/* The steps of a load, in the order in which load_steps.c takes them, and the state that they
 * share. */
#ifndef VV_HISTORY_LOAD_STEPS_H
#define VV_HISTORY_LOAD_STEPS_H

#include "history/load/load.h"
#include "history/log/log.h"
#include "history/queried/queried.h"
#include "read/sieve/sieve.h"

/* How many problems one refusal lists. */
enum { VV_PROBLEMS_SHOWN = 10 };

typedef struct {
    VvSql sql;
    VvTable *table;
    const VvDelivery *delivery;
    const VvSettings *settings; /* the delivery's, with the roles that earlier loads left */
    unsigned recalled_roles;    /* a bit for each of those */
    GTimeZone *zone;
    GPtrArray *files; /* VvFile, or NULL for a query */
    VvInput *input;
    VvQueried *queried; /* or NULL */
    VvLog *log;         /* before this load */
    VvLogEntry entry;   /* this load's, filled in as it goes */
    GArray *times;      /* VvTime: when it was delivered, rising; one per batch */
    char *name;         /* its files, for messages */
    int64_t displaced;  /* in a series, a full load for its time that had other files; or 0 */
    bool has_restated;  /* stored versions, beyond closing them at its own time */
    bool is_full;       /* any mode but delta */
    bool is_first;      /* the table's very first load, with one good row per key */
    bool is_inserted;   /* and it is in the versions already, which stand in for the stage */
    VvSieve *sieve;     /* NULL unless the cache is to follow this load */
    VvCache *cache;     /* NULL unless there is one for the table as it stands */
    uint64_t seed;      /* of the sieve's prints */
    bool is_sieved;     /* the stage has only the records that the cache did not know */
} VvLoad;

/* Takes them all, once the input is open. */
VvOk vv_load_run_steps(VvLoad *load, const VvTable *applied, VvLoadOutcome *outcome);

/* load_repeat.c. The text of everything in the model that gives a delivery its meaning. */
char *vv_load_rules(const VvTable *table, const VvSettings *settings);
/* Sets *repeated to the standing load that this one repeats, or 0. A series has its own rule. */
VvOk vv_load_find_repeat(VvLoad *load, int64_t *repeated);

/* load_number.c. Where loads of several tables run at once, a load's number is a guess until it has
 * taken its turn. This takes it, and corrects the entry and the table's new columns. */
VvOk vv_load_take_number(VvLoad *load);

/* load_columns.c. Matches the input's columns with the table's. */
VvOk vv_load_bind(VvLoad *load);
/* The numbers of the columns that the input brings, for the log. */
char *vv_load_column_numbers(const VvLoad *load);
/* Warns that the table has no key, and suggests one from the stage. */
VvOk vv_load_warn_of_missing_key(VvLoad *load);

/* load_rows.c. Fills the work table `stage`, and refuses or marks its bad rows. With the flag
 * `is_sifted`, unchanged rows are left out of it, and `unmatched` has the other live keys. */
VvOk vv_load_stage(VvLoad *load);
/* Only then can one statement both read the input and touch the stored tables. */
bool vv_load_reads_in_place(const VvLoad *load);
/* Makes the work table `table` from a statement that reads the input, and counts its rows. */
VvOk vv_load_read(VvLoad *load, VvStatement statement);

/* load_cache.c. Before the stage is filled, for a delivery that is the newest and may be sifted:
 * sets `sieve` and `cache`, and has the stage carry each row's _print. */
VvOk vv_load_open_cache(VvLoad *load);
/* After the load is logged. Leaves *out alone if there is no cache to be had. */
VvOk vv_load_draft_cache(const VvLoad *load, VvCacheDraft **out);
/* load_sieve.c. Fills the stage as a sifted one and sets `is_sieved`, or else leaves that to be
 * done. Of the staged keys, `prior` has the open versions, and `others` the ids of the rest. */
VvOk vv_load_sieve(VvLoad *load);

/* load_duplicates.c. Leaves one good row per key and time in the stage. */
VvOk vv_load_settle_duplicates(VvLoad *load);

/* load_coverage.c. Finds the delivery's times, gives the keys their ids (the work table `keyed`),
 * and records what the load speaks for. */
VvOk vv_load_find_times(VvLoad *load);
VvOk vv_load_record_coverage(VvLoad *load);
VvTime vv_load_on_grain(const VvLoad *load, VvTime time);
/* True if the indexes are dropped before the keys are added, to be built after the versions. */
bool vv_load_defers_indexes(const VvLoad *load);

/* load_guards.c. Refuse what the timeline cannot take. */
VvOk vv_load_guard_order(VvLoad *load);
VvOk vv_load_guard_earliest(VvLoad *load);
/* load_import.c. Before the end of an imported history, a delivery may only repeat it.
 * The standing import that ends after `time`, or NULL. */
const VvLogEntry *vv_load_import_after(const VvLoad *load, VvTime time);
/* Takes such repeats out of the work table `statements`, and refuses any other. */
VvOk vv_load_drop_imported(VvLoad *load, int64_t *statements);
/* For a delivery with one such time, after the work table `difference` is made. */
VvOk vv_load_check_imported(VvLoad *load);
/* load_notices.c. After the load is logged. */
void vv_load_warn_of_oddities(const VvLoad *load);
/* load_removals.c. Enforce max_deletes: for the delivery, or for each batch after vv_restate. */
VvOk vv_load_guard_removals(VvLoad *load, int64_t removed);
VvOk vv_load_guard_batch_removals(VvLoad *load);

/* load_noise.c. Warns if one column makes nearly all changes. Needs the work table `difference`,
 * and the versions as they were before the load. */
VvOk vv_load_warn_of_noise(VvLoad *load);

/* load_write.c. Changes the versions and counts the changes. */
VvOk vv_load_write(VvLoad *load);

#endif
