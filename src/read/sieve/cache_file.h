/* The layout of a cache file, for those who read and write it. */
#ifndef VV_READ_SIEVE_CACHE_FILE_H
#define VV_READ_SIEVE_CACHE_FILE_H

#include "read/sieve/cache.h"

#define VV_CACHE_MAGIC UINT64_C(0x7661727665530001) /* the last byte is the layout's version */

enum { VV_PAGE_PRINTS = 16 * 1024 };

/* In the machine's own byte order. */
typedef struct {
    uint64_t magic, seed;
    int64_t keys, alive;
    char stamp[sizeof(VvDigestText) - 1];
    char checksum[sizeof(VvDigestText) - 1]; /* of the prints, then of the members above */
} VvCacheHeader;

struct VvCache {
    int descriptor;
    VvCacheHeader header;
};

bool vv_cache_read_prints(const VvCache *cache, int64_t skipped, VvPrint *prints, size_t count);
/* Both use up the digest. */
VvDigestText vv_cache_checksum(const VvCacheHeader *header, VvDigest *of_prints);
bool vv_cache_is_intact(const VvCacheHeader *header, VvDigest *of_prints);

#endif
