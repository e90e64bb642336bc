/* How the cache fills a roll, and the sieve looks records up in it. */
#ifndef VV_READ_SIEVE_ROLL_H
#define VV_READ_SIEVE_ROLL_H

#include "read/sieve/sieve.h"

/* NULL if there is no memory. Fill its fingerprints, which start at key id 1, then index them. */
VvRoll *vv_roll_new(int64_t keys, int64_t alive);
VvFingerprint *vv_roll_fingerprints(VvRoll *roll);
/* Indexes `count` fingerprints after the first `skipped`. For any thread. */
void vv_roll_index(VvRoll *roll, int64_t skipped, size_t count);
/* Gives each fingerprint its key id, or 0. For any thread. */
void vv_roll_find(const VvRoll *roll, const VvFingerprint *fingerprints, size_t count,
                  uint32_t *ids);
/* Notes that a record with the fingerprint of each id but 0 has come. For one thread at a time. */
void vv_roll_tick(VvRoll *roll, const uint32_t *ids, size_t count);

#endif
