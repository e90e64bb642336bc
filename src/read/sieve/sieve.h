/* Takes the records that an earlier load has seen out of a bound CSV input, before anything parses
 * them. docs/sieve.md tells why that never changes a result.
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
/* Appends the ids of the open versions without a tick, each after a comma. False if they take more
 * than `most_bytes`. */
bool vv_roll_list_unticked(const VvRoll *roll, GString *list, size_t most_bytes);

/* The file that keeps a roll between loads: a header, then a fingerprint for each key id from 1 on.
 *
 * It is only a cache. Nothing here reports an error, and nothing is synced to disk: a file that is
 * missing, cut, damaged or of another history is not used. */
typedef struct VvCache VvCache;
typedef struct VvCacheDraft VvCacheDraft;

/* NULL unless it was written with this `stamp`, which names one state of one table's history. */
VvCache *vv_cache_open(const char *path, VvDigestText stamp);
void vv_cache_close(VvCache *cache);
uint64_t vv_cache_seed(const VvCache *cache);
int64_t vv_cache_keys(const VvCache *cache);
/* How many of the keys have an open version. */
int64_t vv_cache_alive(const VvCache *cache);
/* NULL if it is damaged. */
VvRoll *vv_cache_read(const VvCache *cache);

/* Starts the next file, which ends the one at `path`. Keys that are not put keep their fingerprint
 * from `base`, which may be NULL. NULL if the folder cannot be written. */
VvCacheDraft *vv_cache_draft(const char *path, uint64_t seed, const VvCache *base);
/* For the keys from `first_id` on, which lies beyond all earlier ones. */
void vv_cache_put(VvCacheDraft *draft, int64_t first_id, const VvFingerprint *fingerprints,
                  size_t count);
/* The rest is written in the background. */
void vv_cache_seal(VvCacheDraft *draft, VvDigestText stamp);
/* Makes a sealed draft the cache. */
void vv_cache_publish(VvCacheDraft *draft);
/* Removes it, unless it was published. */
void vv_cache_draft_free(VvCacheDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvCacheDraft, vv_cache_draft_free)

typedef struct VvSieve VvSieve;

/* False for other formats, and for files so small that it would save nothing. */
bool vv_sieve_suits(const VvLayout *layout);
/* From now until it is freed, the relation's _fingerprint is that of each good row, or NULL if the
 * row's values may depend on more than its fingerprint does. */
VvSieve *vv_sieve_new(VvLayout *layout, const VvTable *table, uint64_t seed);
void vv_sieve_free(VvSieve *sieve);

/* Ticks the records that the roll knows, and leaves the relation with only the others. Returns the
 * number of all records, or -1, with the relation whole, if the others are most of the file, take
 * more than `most_bytes`, or cannot be told apart. */
int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes);
/* Makes the relation whole again. */
void vv_sieve_restore(VvSieve *sieve);

/* After a reading that found every row good: puts each record's fingerprint under its place as the
 * key id. False if the fingerprints cannot be had or trusted. */
bool vv_sieve_fingerprint_all(VvSieve *sieve, VvCacheDraft *draft);

/* With the `fingerprinter` of a VvPartLayout. The record must be valid text, and `scratch` belongs
 * to the calling thread. */
VvFingerprint vv_fingerprint_record(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                    GString *scratch);

#endif
