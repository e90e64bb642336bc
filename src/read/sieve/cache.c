/* Opens and reads a cache file. */
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/relay.h"
#include "read/sieve/cache_file.h"

/* So many prints fill a few huge pages, so that two threads seldom wait for the same one. */
enum { STRETCH_PRINTS = 512 * 1024 };

typedef struct {
    const VvCache *cache;
    VvRoll *roll;
    VvDigest *digest;
    atomic_bool has_failed;
} Reading;

bool vv_cache_read_prints(const VvCache *cache, int64_t skipped, VvPrint *prints, size_t count) {
    size_t bytes = count * sizeof(VvPrint);
    off_t offset = (off_t)(sizeof(VvCacheHeader) + (size_t)skipped * sizeof(VvPrint));
    return pread(cache->descriptor, prints, bytes, offset) == (ssize_t)bytes;
}

VvDigestText vv_cache_checksum(const VvCacheHeader *header, VvDigest *of_prints) {
    vv_digest_add(of_prints, header, offsetof(VvCacheHeader, checksum));
    return vv_digest_text(of_prints);
}

bool vv_cache_is_intact(const VvCacheHeader *header, VvDigest *of_prints) {
    VvDigestText checksum = vv_cache_checksum(header, of_prints);
    return memcmp(checksum.text, header->checksum, sizeof header->checksum) == 0;
}

static bool read_header(VvCache *cache, VvDigestText stamp) {
    VvCacheHeader *header = &cache->header;
    struct stat status;
    return fstat(cache->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           read(cache->descriptor, header, sizeof *header) == sizeof *header &&
           header->magic == VV_CACHE_MAGIC &&
           memcmp(header->stamp, stamp.text, sizeof header->stamp) == 0 &&
           (size_t)header->keys == ((size_t)status.st_size - sizeof *header) / sizeof(VvPrint);
}

VvCache *vv_cache_open(const char *path, VvDigestText stamp) {
    VvCache *cache = g_new0(VvCache, 1);
    cache->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (cache->descriptor < 0 || !read_header(cache, stamp)) {
        g_clear_pointer(&cache, vv_cache_close);
    }
    return cache;
}

void vv_cache_close(VvCache *cache) {
    if (cache->descriptor >= 0) {
        close(cache->descriptor);
    }
    g_free(cache);
}

uint64_t vv_cache_seed(const VvCache *cache) {
    return cache->header.seed;
}

int64_t vv_cache_keys(const VvCache *cache) {
    return cache->header.keys;
}

int64_t vv_cache_alive(const VvCache *cache) {
    return cache->header.alive;
}

static size_t prints_in(const Reading *reading, size_t item) {
    return MIN((size_t)reading->cache->header.keys - item * STRETCH_PRINTS, STRETCH_PRINTS);
}

static void read_stretch(void *context, size_t item, size_t slot) {
    (void)slot;
    Reading *reading = context;
    int64_t skipped = (int64_t)item * STRETCH_PRINTS;
    size_t count = prints_in(reading, item);
    if (vv_cache_read_prints(reading->cache, skipped, vv_roll_prints(reading->roll) + skipped,
                             count)) {
        vv_roll_index(reading->roll, skipped, count);
    } else {
        reading->has_failed = true;
    }
}

static bool digest_stretch(void *context, size_t item, size_t slot) {
    (void)slot;
    Reading *reading = context;
    vv_digest_add(reading->digest, vv_roll_prints(reading->roll) + item * STRETCH_PRINTS,
                  prints_in(reading, item) * sizeof(VvPrint));
    return !reading->has_failed;
}

VvRoll *vv_cache_read(const VvCache *cache) {
    g_autoptr(VvRoll) roll = vv_roll_new(cache->header.keys);
    g_autoptr(VvDigest) digest = vv_digest_new();
    Reading reading = {cache, roll, digest, false};
    size_t items = ((size_t)cache->header.keys + STRETCH_PRINTS - 1) / STRETCH_PRINTS;
    VvRelay relay = {items, vv_relay_slots(items), read_stretch, digest_stretch, &reading};
    bool is_sound =
        roll != NULL && vv_relay_run(&relay) && vv_cache_is_intact(&cache->header, digest);
    return is_sound ? g_steal_pointer(&roll) : NULL;
}
