/* Takes the records that an earlier load has seen out of a bound input, before anything parses
 * them. docs/internals/sieve.md tells why that never changes a result.
 *
 * A cache keeps a fingerprint for each key between loads, a roll holds them in memory, and the
 * sieve passes over the input to look each record up. */
#ifndef VV_READ_SIEVE_SIEVE_H
#define VV_READ_SIEVE_SIEVE_H

#include "read/columns/columns.h"

/* 96 bits of a seeded hash of a record's bytes and of all that gives them their meaning. Two
 * records with one fingerprint become the same row, apart from columns with `on_change: ignore`. So
 * a new header, dialect, type or spelling needs no special care: it changes every fingerprint. */
typedef struct {
    uint32_t words[3];
} VvFingerprint;

/* No record has either. The first is all zeros. */
#define VV_FINGERPRINT_OF_NO_ROW ((VvFingerprint){{0, 0, 0}})
#define VV_FINGERPRINT_UNKNOWN ((VvFingerprint){{0, 0, 1}})

static inline bool vv_fingerprint_has_row(VvFingerprint fingerprint) {
    return fingerprint.words[2] != 0;
}

static inline bool vv_fingerprint_is_known(VvFingerprint fingerprint) {
    return fingerprint.words[2] > 1;
}

/* The fingerprints of a table's open versions, by key id, and which of them a delivery has shown
 * again. */
typedef struct VvRoll VvRoll;

/* The memory that a roll of so many key ids takes, or INT64_MAX if it cannot hold them. */
int64_t vv_roll_bytes(int64_t keys);
void vv_roll_free(VvRoll *roll);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvRoll, vv_roll_free)
/* Notes that a record with another fingerprint has this key. */
void vv_roll_note_other(VvRoll *roll, int64_t id);
/* True if a ticked key came more than once. Then those keys are struck off, so that another pass
 * keeps all their records, and the ticks start again. */
bool vv_roll_strike_doubles(VvRoll *roll);
/* Says of a key that the cache no longer knows its open version, or that it has none. */
void vv_roll_forget(VvRoll *roll, int64_t id, bool is_open);
/* How many keys have an open version. */
int64_t vv_roll_alive(const VvRoll *roll);
/* Appends the ids of the open versions without a tick, each after a comma, in groups that a
 * semicolon ends. False if they take more than `most_bytes`. */
bool vv_roll_list_unticked(const VvRoll *roll, GString *list, size_t most_bytes);
/* The same for the ticked ones, as the first and the last id of each run, in one group. */
bool vv_roll_list_ticked(const VvRoll *roll, GString *list, size_t most_bytes);

/* The file that keeps a roll between loads: a header, then a fingerprint for each key id from 1 on.
 *
 * It is only a cache. Nothing here reports an error, and nothing is synced to disk: a file that is
 * missing, cut, damaged or of another history is not used. */
typedef struct VvCache VvCache;
typedef struct VvCacheDraft VvCacheDraft;

/* What the fingerprints are of. */
typedef struct {
    uint64_t seed;
    int64_t load;       /* they are of the open versions as known at this one */
    VvDigestText stamp; /* tells the history up to that load from every other */
    /* The own time of each row lies before `latest`. If it lies after `bound`, it is an event. */
    VvTime bound, latest;
} VvCacheState;

/* NULL if there is none. Only reading it shows whether its state is sound. */
VvCache *vv_cache_open(const char *path);
void vv_cache_close(VvCache *cache);
const VvCacheState *vv_cache_state(const VvCache *cache);
/* A roll for so many key ids. NULL if the cache is damaged, or has more. */
VvRoll *vv_cache_read(const VvCache *cache, int64_t keys);

/* Starts the next file. Keys that are not given keep their fingerprint from `base`, which may be
 * NULL and must outlast the sealing. The file at `path` stays until then, if it is that base. NULL
 * if the folder cannot be written. */
VvCacheDraft *vv_cache_draft(const char *path, const VvCache *base);
/* Without a base, the ids must rise. With one, the last word on a key counts. */
void vv_cache_put(VvCacheDraft *draft, int64_t id, VvFingerprint fingerprint);
/* Instead of that, and without a base: gives the keys from `first_id` on, from any thread and in
 * any order. In the end no key below the highest may be missing. */
void vv_cache_spread(VvCacheDraft *draft, int64_t first_id, const VvFingerprint *fingerprints,
                     size_t count);
/* The rest is written in the background. It is void unless `alive` keys have a row; -1 is any. */
void vv_cache_seal(VvCacheDraft *draft, const VvCacheState *state, int64_t alive);
/* Makes a sealed draft the cache. */
void vv_cache_publish(VvCacheDraft *draft);
/* Removes what it has written, unless it was published. */
void vv_cache_draft_free(VvCacheDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvCacheDraft, vv_cache_draft_free)

typedef struct VvSieve VvSieve;

/* What a fingerprint depends on, beside the layout. */
typedef struct {
    const VvTable *table;
    uint64_t seed;
    const char *source;  /* if the table tracks it, else NULL */
    int64_t contract;    /* likewise, else 0 */
    VvTime stated_at;    /* a row whose own time is not before it gets none */
    VvCacheDraft *draft; /* or NULL; every reading spreads the rows' fingerprints by their places */
} VvSieveTerms;

/* False for a format whose records have no bytes of their own, and for files that are so small
 * that it would save nothing, or smaller than `least_bytes`. */
bool vv_sieve_suits(const VvLayout *layout, int64_t least_bytes);
/* From now until it is freed, the relation's _fingerprint is that of each good row, or NULL if the
 * row's values may depend on more than its fingerprint does. */
VvSieve *vv_sieve_new(VvLayout *layout, const VvSieveTerms *terms);
void vv_sieve_free(VvSieve *sieve);

/* Ticks the records that the roll knows, and leaves the relation with only the others. Returns the
 * number of all records, or -1, with the relation whole, if the others are most of the file, take
 * more than `most_bytes`, or cannot be told apart. */
int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes);
/* How many records it has left. */
int64_t vv_sieve_kept(const VvSieve *sieve);
/* Makes the relation whole again. */
void vv_sieve_restore(VvSieve *sieve);

/* Of a good row, with the `fingerprinter` of its VvPartLayout. It is unknown if the row's own time
 * may yet come to count. `scratch` belongs to the calling thread. */
VvFingerprint vv_fingerprint_row(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                 const VvValue *values, GString *scratch);

#endif
