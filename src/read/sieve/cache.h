/* The file that keeps a roll between loads: a header, then a print for each key id from 1 on.
 *
 * It is only a cache. Nothing here reports an error, and nothing is synced to disk: a file that is
 * missing, cut, damaged or of another history is not used. */
#ifndef VV_READ_SIEVE_CACHE_H
#define VV_READ_SIEVE_CACHE_H

#include "base/digest.h"
#include "read/sieve/roll.h"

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

/* Starts the next file, which ends the one at `path`. Keys that are not put keep their print from
 * `base`, which may be NULL. NULL if the folder cannot be written. */
VvCacheDraft *vv_cache_draft(const char *path, uint64_t seed, const VvCache *base);
/* For the keys from `first_id` on, which lies beyond all earlier ones. */
void vv_cache_put(VvCacheDraft *draft, int64_t first_id, const VvPrint *prints, size_t count);
/* The rest is written in the background. */
void vv_cache_seal(VvCacheDraft *draft, VvDigestText stamp);
/* Makes a sealed draft the cache. */
void vv_cache_publish(VvCacheDraft *draft);
/* Removes it, unless it was published. */
void vv_cache_draft_free(VvCacheDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvCacheDraft, vv_cache_draft_free)

#endif
