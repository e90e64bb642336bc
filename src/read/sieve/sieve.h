/* Takes the records that a roll knows out of a bound CSV input, before anything parses them.
 * docs/sieve.md tells why that never changes a result. */
#ifndef VV_READ_SIEVE_SIEVE_H
#define VV_READ_SIEVE_SIEVE_H

#include "read/sieve/cache.h"

typedef struct VvSieve VvSieve;

/* False for other formats, and for files so small that it would save nothing. */
bool vv_sieve_suits(const VvLayout *layout);
/* From now until it is freed, the relation's _print is that of each good row, or NULL if the row's
 * values may depend on more than its print does. */
VvSieve *vv_sieve_new(VvLayout *layout, const VvTable *table, uint64_t seed);
void vv_sieve_free(VvSieve *sieve);

/* Ticks the records that the roll knows, and leaves the relation with only the others. Returns the
 * number of all records, or -1, with the relation whole, if the others are most of the file, take
 * more than `most_bytes`, or cannot be told apart. */
int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes);
/* Makes the relation whole again. */
void vv_sieve_restore(VvSieve *sieve);

/* After a reading that found every row good: puts each record's print under its place as the key
 * id. False if the prints cannot be had or trusted. */
bool vv_sieve_print_all(VvSieve *sieve, VvCacheDraft *draft);

#endif
