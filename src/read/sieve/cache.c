/* Reads and writes a cache file. */
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/system.h"
#include "read/sieve/roll.h"

/* So many fingerprints fill a few huge pages, so that two threads seldom wait for the same one. */
enum { STRETCH_FINGERPRINTS = 512 * 1024 };
enum { PAGE_FINGERPRINTS = 16 * 1024 };

#define MAGIC UINT64_C(0x7661727665530001) /* the last byte is the layout's version */

/* In the machine's own byte order. */
typedef struct {
    uint64_t magic, seed;
    int64_t keys, alive;
    char stamp[sizeof(VvDigestText) - 1];
    char checksum[sizeof(VvDigestText) - 1]; /* of the fingerprints, then of the members above */
} Header;

struct VvCache {
    int descriptor;
    Header header;
};

typedef struct {
    const VvCache *cache;
    VvRoll *roll;
    VvDigest *digest;
    atomic_bool has_failed;
} Reading;

static bool read_fingerprints(const VvCache *cache, int64_t skipped, VvFingerprint *fingerprints,
                              size_t count) {
    size_t bytes = count * sizeof(VvFingerprint);
    off_t offset = (off_t)(sizeof(Header) + (size_t)skipped * sizeof(VvFingerprint));
    return pread(cache->descriptor, fingerprints, bytes, offset) == (ssize_t)bytes;
}

/* Uses up the digest. */
static VvDigestText checksum_of(const Header *header, VvDigest *of_fingerprints) {
    vv_digest_add(of_fingerprints, header, offsetof(Header, checksum));
    return vv_digest_text(of_fingerprints);
}

static bool is_intact(const Header *header, VvDigest *of_fingerprints) {
    VvDigestText checksum = checksum_of(header, of_fingerprints);
    return memcmp(checksum.text, header->checksum, sizeof header->checksum) == 0;
}

static bool read_header(VvCache *cache, VvDigestText stamp) {
    Header *header = &cache->header;
    struct stat status;
    return fstat(cache->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           read(cache->descriptor, header, sizeof *header) == sizeof *header &&
           header->magic == MAGIC && memcmp(header->stamp, stamp.text, sizeof header->stamp) == 0 &&
           (size_t)header->keys ==
               ((size_t)status.st_size - sizeof *header) / sizeof(VvFingerprint);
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

static size_t fingerprints_in(const Reading *reading, size_t item) {
    return MIN((size_t)reading->cache->header.keys - item * STRETCH_FINGERPRINTS,
               STRETCH_FINGERPRINTS);
}

static void read_stretch(void *context, size_t item, size_t slot) {
    (void)slot;
    Reading *reading = context;
    int64_t skipped = (int64_t)item * STRETCH_FINGERPRINTS;
    size_t count = fingerprints_in(reading, item);
    if (read_fingerprints(reading->cache, skipped, vv_roll_fingerprints(reading->roll) + skipped,
                          count)) {
        vv_roll_index(reading->roll, skipped, count);
    } else {
        reading->has_failed = true;
    }
}

static bool digest_stretch(void *context, size_t item, size_t slot) {
    (void)slot;
    Reading *reading = context;
    vv_digest_add(reading->digest,
                  vv_roll_fingerprints(reading->roll) + item * STRETCH_FINGERPRINTS,
                  fingerprints_in(reading, item) * sizeof(VvFingerprint));
    return !reading->has_failed;
}

VvRoll *vv_cache_read(const VvCache *cache) {
    g_autoptr(VvRoll) roll = vv_roll_new(cache->header.keys);
    g_autoptr(VvDigest) digest = vv_digest_new();
    Reading reading = {cache, roll, digest, false};
    size_t items = ((size_t)cache->header.keys + STRETCH_FINGERPRINTS - 1) / STRETCH_FINGERPRINTS;
    VvRelay relay = {items, vv_relay_slots(items), read_stretch, digest_stretch, &reading};
    bool is_sound = roll != NULL && vv_relay_run(&relay) && is_intact(&cache->header, digest);
    return is_sound ? g_steal_pointer(&roll) : NULL;
}

/* The rest writes drafts. One that inherits from the last file is written by a thread of its own,
 * while the load commits, and over the old one: new pages would cost several times as much. Only
 * the header, which is written last, makes it valid again. */

typedef struct {
    int64_t id;
    VvFingerprint fingerprint;
} Patch;

struct VvCacheDraft {
    char *path;
    int descriptor;
    Header header;   /* `keys` counts those on the pages before this one */
    VvCache base;    /* without keys if there is none */
    GArray *patches; /* to the base, or NULL */
    GThread *writer;
    VvDigest *digest, *base_digest;
    bool has_failed, is_sealed, is_published;
    int64_t last_id;
    VvFingerprint page[PAGE_FINGERPRINTS];
};

static void start_page(VvCacheDraft *draft) {
    int64_t done = draft->header.keys;
    size_t inherited = (size_t)CLAMP(draft->base.header.keys - done, 0, PAGE_FINGERPRINTS);
    memset(draft->page + inherited, 0, (PAGE_FINGERPRINTS - inherited) * sizeof(VvFingerprint));
    if (inherited > 0) {
        draft->has_failed |= !read_fingerprints(&draft->base, done, draft->page, inherited);
        vv_digest_add(draft->base_digest, draft->page, inherited * sizeof(VvFingerprint));
    }
}

static void write_page(VvCacheDraft *draft, size_t count) {
    size_t bytes = count * sizeof(VvFingerprint);
    vv_digest_add(draft->digest, draft->page, bytes);
    draft->has_failed =
        draft->has_failed || !vv_write_all(draft->descriptor, (const char *)draft->page, bytes);
    draft->header.keys += (int64_t)count;
}

static void turn_to(VvCacheDraft *draft, int64_t id) {
    while (id > draft->header.keys + PAGE_FINGERPRINTS) {
        write_page(draft, PAGE_FINGERPRINTS);
        start_page(draft);
    }
}

static int create_file(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, S_IRWXU);
    unlink(path);
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static void inherit(VvCacheDraft *draft, const VvCache *base) {
    draft->base = (VvCache){fcntl(base->descriptor, F_DUPFD_CLOEXEC, 0), base->header};
    draft->header.alive = base->header.alive;
    draft->patches = g_array_new(FALSE, FALSE, sizeof(Patch));
}

VvCacheDraft *vv_cache_draft(const char *path, uint64_t seed, const VvCache *base) {
    int descriptor = base != NULL ? open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    descriptor = descriptor >= 0 ? descriptor : create_file(path);
    if (descriptor < 0) {
        return NULL;
    }
    VvCacheDraft *draft = g_new0(VvCacheDraft, 1);
    draft->path = g_strdup(path);
    draft->descriptor = descriptor;
    draft->header = (Header){.magic = MAGIC, .seed = seed};
    draft->digest = vv_digest_new();
    draft->base_digest = vv_digest_new();
    draft->has_failed = lseek(descriptor, sizeof(Header), SEEK_SET) < 0;
    if (base != NULL) {
        inherit(draft, base);
    }
    start_page(draft);
    return draft;
}

static void write_fingerprint(VvCacheDraft *draft, Patch patch) {
    draft->has_failed |= patch.id <= draft->last_id;
    if (!draft->has_failed) {
        draft->last_id = patch.id;
        turn_to(draft, patch.id);
        VvFingerprint *fingerprint = &draft->page[patch.id - 1 - draft->header.keys];
        draft->header.alive +=
            vv_fingerprint_has_row(patch.fingerprint) - vv_fingerprint_has_row(*fingerprint);
        *fingerprint = patch.fingerprint;
    }
}

void vv_cache_put(VvCacheDraft *draft, int64_t first_id, const VvFingerprint *fingerprints,
                  size_t count) {
    for (size_t i = 0; i < count; i++) {
        Patch patch = {first_id + (int64_t)i, fingerprints[i]};
        if (draft->patches != NULL) {
            g_array_append_val(draft->patches, patch);
        } else {
            write_fingerprint(draft, patch);
        }
    }
}

static void *write_rest(void *data) {
    VvCacheDraft *draft = data;
    Header *header = &draft->header;
    bool has_base = draft->patches != NULL;
    for (guint i = 0; has_base && i < draft->patches->len; i++) {
        write_fingerprint(draft, g_array_index(draft->patches, Patch, i));
    }
    int64_t keys = MAX(draft->last_id, draft->base.header.keys);
    turn_to(draft, keys);
    write_page(draft, (size_t)(keys - header->keys));
    memcpy(header->checksum, checksum_of(header, draft->digest).text, sizeof header->checksum);
    draft->is_sealed =
        !draft->has_failed && (!has_base || is_intact(&draft->base.header, draft->base_digest));
    return NULL;
}

void vv_cache_seal(VvCacheDraft *draft, VvDigestText stamp) {
    memcpy(draft->header.stamp, stamp.text, sizeof draft->header.stamp);
    draft->writer = g_thread_try_new("cache", write_rest, draft, NULL);
}

static void await_writer(VvCacheDraft *draft) {
    if (draft->writer != NULL) {
        g_thread_join(g_steal_pointer(&draft->writer));
    }
}

void vv_cache_publish(VvCacheDraft *draft) {
    await_writer(draft);
    const Header *header = &draft->header;
    draft->is_published =
        draft->is_sealed && pwrite(draft->descriptor, header, sizeof *header, 0) == sizeof *header;
}

void vv_cache_draft_free(VvCacheDraft *draft) {
    await_writer(draft);
    close(draft->descriptor);
    if (!draft->is_published) {
        unlink(draft->path);
    }
    if (draft->patches != NULL) {
        g_array_unref(draft->patches);
        close(draft->base.descriptor);
    }
    vv_digest_free(draft->digest);
    vv_digest_free(draft->base_digest);
    g_free(draft->path);
    g_free(draft);
}
