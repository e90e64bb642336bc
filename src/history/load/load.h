/* Turns one delivery into history. */
#ifndef VV_HISTORY_LOAD_LOAD_H
#define VV_HISTORY_LOAD_LOAD_H

#include "base/options.h"
#include "engine/engine.h"
#include "history/steps/steps.h"
#include "history/store/store.h"
#include "model/model.h"
#include "read/sieve/sieve.h"
#include "source/database/database.h"

/* What was left out of a full delivery, because it only repeats the versions that hold. */
typedef struct {
    int64_t repeats;
    char *unmatched; /* the relation of that name in stage.sql; NULL if nothing was sifted */
} VvSifted;

typedef struct {
    const GPtrArray *files;   /* VvListedFile */
    GPtrArray *opened;        /* VvFile, if the caller has opened those; else NULL */
    VvOptions options;        /* as they were given */
    const VvExtract *extract; /* or NULL; read in place of `files` */
    const char *query;        /* or NULL; SQL on the engine itself, likewise */
    /* VvTime, rising: those that the query gives a derived table's results for. Else NULL. */
    const GArray *times;
    VvSifted sifted;       /* out of that query, for one time */
    const char *read_from; /* where the extract started, if it has a watermark */
    const VvSettings *settings;
    VvTime at;
    bool at_is_from_file; /* by name or mtime: it is one time of a series */
    VvTime named_at;      /* then that time as it is spelled, in no zone */
    bool at_is_now;       /* for want of --at */
    bool is_captured;     /* it follows a database's log, with the changes or a snapshot */
    bool is_confirmed;    /* by --yes */
    const char *flags;    /* the given flags that alter its meaning, as text to compare */
    const char *source, *entity, *number; /* --source, --entity and --delivery, or NULL */
    int64_t contract;                     /* or 0 */
    const GPtrArray *delivers; /* the names that this contract version expects, or NULL */
    int64_t expected_rows;     /* or -1 */
    int64_t replaces;          /* the load to undo first, or 0 */
    const char *cache_path;    /* of the sieve's cache; NULL turns the sieve off */
    bool renews_cache;
    bool is_one_of_many; /* in its transaction */
    bool only_counts;    /* a dry run ends with it */
} VvDelivery;

typedef struct {
    int64_t load;
    bool is_repeat;                 /* `load` is an earlier one, and there is nothing to commit */
    bool was_undone, was_corrected; /* that earlier one */
    bool table_changed;
    VvCommitKind commit; /* as far as its own writes go */
    VvCacheDraft *cache; /* or NULL; the caller publishes it after the commit, and frees it */
} VvLoadOutcome;

/* Runs inside a transaction, which the caller rolls back on failure. `applied` is the stored
 * definition or NULL; `table` is the one to load with, and gains what the delivery adds. */
VvOk vv_load(VvEngine *engine, const VvTable *applied, VvTable *table, const VvDelivery *delivery,
             VvLoadOutcome *outcome, VarveError *error);

/* The same plan for a load that runs without varve, and so must suit any day. Only the steps that
 * are printed may be taken. Adds what the settings say to the scope, which is the table's. */
VvPlan *vv_load_plan_for_print(const VvSql *sql, VvTable *table, const VvSettings *settings);

#endif
