/* What the files of a load share. run.c gathers the facts, plan.c lists the steps, and the other
 * files take those steps that need C. */
#ifndef VV_HISTORY_LOAD_STATE_H
#define VV_HISTORY_LOAD_STATE_H

#include "history/load/load.h"
#include "history/log/log.h"
#include "history/queried/queried.h"
#include "history/restate/restate.h"
#include "read/sieve/sieve.h"

/* How many problems one refusal lists. */
enum { VV_PROBLEMS_SHOWN = 10 };

/* What the plan depends on besides the model: the log and the input. */
typedef struct {
    bool is_printed;     /* it will run without varve, so the plan must suit any day */
    bool is_empty;       /* the table has no log yet */
    bool reads_in_place; /* one statement can both read the input and touch the stored tables */
    bool stays_in_lake;  /* a query's result, where a write costs more than two reads */
    bool only_counts;    /* nothing will read the versions that it writes */
    bool is_sifted;      /* before it came */
    bool has_cache;      /* for the sieve */
    bool is_slight;      /* small, and one of many whose work tables all last until the commit */
    bool has_entity;     /* by --entity */
    bool replaces;       /* another load */
    bool is_reshaped;    /* it has changed the definition, as a new column does */
    int64_t stored_rows; /* about */
    int64_t last_key_id; /* so about the number of keys that it ever had */
    /* For a delivery in batches, these are known only once it is staged. */
    bool has_batches;       /* more than one */
    int64_t corrected_load; /* with row times: a full load whose last batch this restates, or 0 */
    bool drops_batches;     /* an overwrite had more than one */
    bool is_newest;         /* no standing delivery spoke of a later time */
    VvTime previous_full;   /* the time of the full delivery before, or VV_NO_TIME */
    /* It has row times, and no delivery spoke of any that can count. So a key with one row changes
     * at most once, at that row's time. */
    bool is_timed;
    bool in_order;            /* every earlier delivery spoke of earlier times */
    const VvLogEntry *import; /* a standing one, or NULL */
} VvFacts;

/* What steps have found out so far. */
typedef struct {
    int64_t misfits; /* bad rows or duplicate keys in a first load, if above 0 */
    int64_t first_duplicates;
    int sieve_retries;
    bool sieve_gave_up; /* in its last round */
    bool kept_few;      /* in its first: they fit one group of rows */
    int64_t matched;    /* rows that were sifted out */
    int64_t held;       /* versions, once they are counted for a sample */
    int64_t unpaired, staged;
    int64_t sifted_twice;         /* above 0 if such a row's key has another */
    int64_t duplicates;           /* keys */
    int64_t eventful;             /* above 0 if a timed delivery must be restated all the same */
    int64_t differing, refreshed; /* rows of the difference */
    VvCounts difference;
    int64_t statements, imported; /* how many, and how many of those repeat an import */
    int64_t inserted;
    bool succeeds;            /* its rows' times all follow those that any delivery spoke of */
    int64_t filled, unfilled; /* unchanged values; the others have no previous state */
    bool meets_windows;       /* which it is late for */
    bool knows_alive, has_sample;
    int64_t alive; /* keys at the delivery's time and of its entity, before it is written */
    bool warned_of_removals, warned_of_emptied; /* so that no other warning repeats it */
} VvFindings;

typedef enum {
    VV_STAGE_WHOLE,
    VV_STAGE_SIEVED,    /* only the records that the cache does not know */
    VV_STAGE_SIFTED,    /* only the rows that SQL finds to differ from their version */
    VV_STAGE_PAIRED,    /* the same, with their versions and ids looked up once */
    VV_STAGE_UNMATCHED, /* nor those that change it, which are most and are read again */
    VV_STAGE_IN_PLACE, /* a faultless first load is in the versions, which stand in for the stage */
} VvStaging;

typedef enum {
    VV_WRITE_FIRST,      /* insert: the table's very first load, with one good row per key */
    VV_WRITE_OVER,       /* wipe, and insert */
    VV_WRITE_DIFFERENCE, /* of a delivery with one time for each key: close and insert if exact */
    VV_WRITE_STATEMENTS, /* restate a delivery with many times, or add them if they succeed */
} VvWriting;

typedef struct {
    VvSieve *sieve;      /* NULL unless there is a cache to use, or to make */
    VvCache *cache;      /* NULL unless there is one that can be brought up to date */
    VvCacheDraft *draft; /* once the next one is begun */
    uint64_t seed;       /* of the fingerprints */
    VvRoll *roll;        /* while the sieve is at work */
    GString *listed;     /* the unticked ids; of a delta, the ticked ones */
    int64_t records, alive;
} VvSieving;

struct VvLoad {
    VvSql sql;
    VvTable *table;
    const VvTable *unbound; /* as it was before it met the input */
    const VvTable *saved;   /* as the catalogue has it, before staging */
    const VvDelivery *delivery;
    VvSettings *settings;    /* the delivery's, with the roles that earlier loads left */
    unsigned recalled_roles; /* a bit for each of those */
    bool is_full;            /* see vv_mode_is_full */
    GTimeZone *zone;
    GPtrArray *files; /* VvFile, or NULL for a query */
    VvInput *input;
    VvQueried *queried; /* or NULL */
    char *name;         /* its files, for messages */
    int64_t displaced;  /* in a series, a full load for its time that had other files; or 0 */
    VvLog *log;         /* before this load */
    VvLogEntry entry;   /* this load's, filled in as it goes */
    VvLoadOutcome *outcome;
    VvSieving sieving;
    VvFacts facts;
    VvFindings found;
    VvRestatement restatement;
    bool is_tight;     /* the embedded engine gives back its memory at once */
    VvStaging staging; /* these two are the plan's decisions */
    VvWriting writing;
};

/* Whether the stage lacks good rows, which the relation `repeats` has. */
static inline bool vv_load_is_sifted(const VvLoad *load) {
    return load->staging == VV_STAGE_SIFTED || load->staging == VV_STAGE_PAIRED ||
           load->staging == VV_STAGE_UNMATCHED;
}

/* Its rows are right whatever they do to the table, so no guard looks at them. */
static inline bool vv_load_is_derived(const VvLoad *load) {
    return load->table->derived != NULL;
}

/* run.c. Everything after the input is open. */
VvOk vv_load_run(VvLoad *load, const VvTable *applied);

/* plan.c */
void vv_load_plan(VvPlan *plan, void *job);

/* scope.c binds the values that the statements share, each when it is known. */
void vv_load_bind_settings(const VvLoad *load);
void vv_load_bind_delivery(const VvLoad *load);
/* Sets the entry's times and the facts that follow. `times` are VvTime, rising, one per batch. */
void vv_load_bind_times(VvLoad *load, const VvTime *times, guint count);
/* The earlier of `time` and the first of the load that it replaces, which may be a batch's. */
VvTime vv_load_or_replaced_time(const VvLoad *load, VvTime time);
/* Whether all its rows have the same _source. */
bool vv_load_has_one_source(const VvLoad *load);
/* An overwrite wipes every partition, so it speaks for all keys. */
bool vv_load_is_partitioned(const VvLoad *load);
/* Without a key, equal rows may be two real things, which history cannot tell apart. And a derived
 * table would hold fewer rows than its query gives. */
bool vv_load_refuses_equal_rows(const VvLoad *load);

/* entry.c */
void vv_load_start_entry(VvLoad *load);
/* Sets *repeated to the standing load that this one repeats, or 0. A series has its own rule. */
VvOk vv_load_find_repeat(VvLoad *load, int64_t *repeated);
/* Where loads of several tables run at once, a load's number is a guess until it has taken its
 * turn. This takes it, and corrects the entry and the table's new columns. */
VvOk vv_load_take_number(VvLoad *load);
VvOk vv_load_bind_number(VvLoad *load);
VvOk vv_load_append_entry(VvLoad *load);

/* columns.c. Matches the input's columns with the table's, and notes them in the entry. */
VvOk vv_load_match_columns(VvLoad *load, const VvTable *applied);
void vv_load_note_columns(VvLoad *load);
VvOk vv_load_keep_spellings(VvLoad *load);

/* cache.c. Opens the cache and readies the sieve, as far as they can serve this delivery. */
VvOk vv_load_open_cache(VvLoad *load);
/* Gives the sieving a roll of the versions that hold, unless the cache proves useless. */
VvOk vv_load_read_roll(VvLoad *load);
/* Gives the outcome its cache, if one is to be had. */
VvOk vv_load_draft_cache(VvLoad *load);
void vv_load_close_cache(VvLoad *load);
/* The sieve's shares of the memory, in percent. */
typedef enum { VV_ROLL_SHARE = 60, VV_KEPT_SHARE = 15, VV_LIST_SHARE = 1 } VvShare;
int64_t vv_load_share(const VvLoad *load, VvShare share);

/* sieve.c */
VvOk vv_load_sieve(VvLoad *load);
VvOk vv_load_bring_listed(VvLoad *load, const VvStep *step);
VvOk vv_load_find_doubles(VvLoad *load, const VvStep *step);
VvOk vv_load_end_sieve(VvLoad *load);

/* validate.c */
VvOk vv_load_check_row_count(VvLoad *load);
VvOk vv_load_check_bad_rows(VvLoad *load, const VvStep *step);
VvOk vv_load_check_clashes(VvLoad *load, const VvStep *step);
VvOk vv_load_reject(VvLoad *load, const VvStep *step);

/* respell.c */
bool vv_load_may_respell(const VvLoad *load);
VvOk vv_load_respell(VvLoad *load);

/* events.c has the steps for unchanged values and truncations. */
VvOk vv_load_fill(VvLoad *load);
VvOk vv_load_keep_fills(VvLoad *load);
/* Once the input is read. */
bool vv_load_truncates(const VvLoad *load);
VvOk vv_load_bind_truncations(VvLoad *load);

/* window.c. Gives the settings the start of the window, and binds it. */
VvOk vv_load_find_window(VvLoad *load);
VvOk vv_load_check_window(VvLoad *load);
/* These two are for a delivery of any mode that windows follow. */
VvOk vv_load_bind_later_windows(VvLoad *load);
VvOk vv_load_check_later_windows(VvLoad *load);

/* order.c refuses times that the timeline cannot take. */
VvOk vv_load_check_order(VvLoad *load);
VvOk vv_load_check_earliest(VvLoad *load);
/* The step's query gives the part, line and time of a row that differs from an imported history. */
VvOk vv_load_check_import(VvLoad *load, const VvStep *step);
/* Whether an imported history ends after the delivery's time. Then it may only repeat that. */
bool vv_load_is_within_import(const VvLoad *load);

/* guards.c. Finds `alive`, unless it is known. */
VvOk vv_load_count_alive(VvLoad *load);
/* These enforce max_deletes: on the difference, on the absent keys, or on each batch. */
VvOk vv_load_check_removals(VvLoad *load);
VvOk vv_load_check_absences(VvLoad *load, const VvStep *step);
VvOk vv_load_check_batches(VvLoad *load, const VvStep *step);
/* And these max_changes and max_adds: on the entry's counts, on each key's latest row, or on what
 * each batch or a delta of events has restated. The last needs `alive`, but not for batches. */
VvOk vv_load_check_counts(VvLoad *load);
VvOk vv_load_check_latest_rows(VvLoad *load, const VvStep *step);
VvOk vv_load_check_effects(VvLoad *load, const VvStep *step);

/* notices.c. The `stride` of a sample among so many versions: a power of two. */
int64_t vv_sample_stride(int64_t held);
/* Finds `held`, unless it is known. */
VvOk vv_load_count_held(VvLoad *load);
/* Makes the work tables of the sample, unless they are made. */
VvOk vv_load_take_sample(VvLoad *load);
/* These two need the difference, and the versions as they were before the load. */
VvOk vv_load_warn_of_noise(VvLoad *load);
VvOk vv_load_warn_of_zeros(VvLoad *load);
void vv_load_warn_of_oddities(const VvLoad *load);

/* emptied.c warns of columns that lose their values in most rows. It needs the entry's counts,
 * and the relations `before`, `after` and `sample`. */
VvOk vv_load_warn_of_emptied(VvLoad *load);

/* size.c warns of a number of rows that is far from that of the deliveries before. */
void vv_load_warn_of_size(const VvLoad *load);

/* keyless.c */
VvOk vv_load_warn_if_keyless(VvLoad *load);
/* Whether that warning will propose a key, for which it looks at the whole stage. */
bool vv_load_proposes_key(const VvLoad *load);
/* The names of the columns that are not among those that stand in for the key. Free it. */
char *vv_load_list_later_columns(const VvLoad *load);
/* How the table gets the column `key` as its key, or for NULL some columns. Free it. */
char *vv_load_advise_key(const VvTable *table, const char *key);

/* actions.c has the other steps in C. The first runs a statement that reads the input. */
VvOk vv_load_read(VvLoad *load, const VvStep *step);
VvOk vv_load_suppress(VvLoad *load);
VvOk vv_load_read_batch_times(VvLoad *load, const VvStep *step);
VvOk vv_load_count_difference(VvLoad *load, const VvStep *step);
VvOk vv_load_count_changes(VvLoad *load);
VvOk vv_load_count_begun(VvLoad *load);
VvOk vv_load_count_queried(VvLoad *load);
VvOk vv_load_take_sifted(VvLoad *load);
VvOk vv_load_find_span(VvLoad *load, const VvStep *step);
VvOk vv_load_check_succession(VvLoad *load);
VvOk vv_load_tighten(VvLoad *load);
VvOk vv_load_prepare_restatement(VvLoad *load);
VvOk vv_load_join_as_written(VvLoad *load);
VvOk vv_load_join_freely(VvLoad *load);
VvOk vv_load_expect_nothing(VvLoad *load);
VvOk vv_load_drop_indexes(VvLoad *load);
VvOk vv_load_create_indexes(VvLoad *load);
VvOk vv_load_finish_writing(VvLoad *load);

#endif
