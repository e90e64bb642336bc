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

#define MAGIC UINT64_C(0x7661727665530002) /* the last byte is the layout's version */

/* In the machine's own byte order. */
typedef struct {
    uint64_t magic;
    VvCacheState state;
    int64_t keys, alive;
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

static off_t offset_after(int64_t fingerprints) {
    return (off_t)(sizeof(Header) + (size_t)fingerprints * sizeof(VvFingerprint));
}

static bool read_fingerprints(const VvCache *cache, int64_t skipped, VvFingerprint *fingerprints,
                              size_t count) {
    size_t bytes = count * sizeof(VvFingerprint);
    return pread(cache->descriptor, fingerprints, bytes, offset_after(skipped)) == (ssize_t)bytes;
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

static bool read_header(VvCache *cache) {
    Header *header = &cache->header;
    struct stat status;
    return fstat(cache->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           read(cache->descriptor, header, sizeof *header) == sizeof *header &&
           header->magic == MAGIC &&
           (size_t)header->keys ==
               ((size_t)status.st_size - sizeof *header) / sizeof(VvFingerprint);
}

VvCache *vv_cache_open(const char *path) {
    VvCache *cache = g_new0(VvCache, 1);
    cache->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (cache->descriptor < 0 || !read_header(cache)) {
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

const VvCacheState *vv_cache_state(const VvCache *cache) {
    return &cache->header.state;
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

VvRoll *vv_cache_read(const VvCache *cache, int64_t keys) {
    g_autoptr(VvRoll) roll =
        cache->header.keys <= keys ? vv_roll_new(keys, cache->header.alive) : NULL;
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
    uint32_t id;
    VvFingerprint fingerprint;
} Patch;

struct VvCacheDraft {
    char *path;
    int descriptor;
    Header header;      /* `keys` and `alive` count those on the pages before this one */
    VvCache base;       /* without keys if there is none */
    GPtrArray *patches; /* to the base: a GArray for each page. NULL without one */
    GThread *writer;
    VvDigest *digest, *base_digest;
    atomic_bool has_failed, is_spread;
    bool has_written, is_sealed, is_published;
    int64_t last_id, due_alive;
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
    const guint page = (guint)(done / PAGE_FINGERPRINTS);
    const GArray *patches =
        draft->patches != NULL && page < draft->patches->len ? draft->patches->pdata[page] : NULL;
    for (guint i = 0; patches != NULL && i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        draft->page[patch->id - 1 - done] = patch->fingerprint;
    }
}

static void write_fingerprints(VvCacheDraft *draft, int64_t skipped,
                               const VvFingerprint *fingerprints, size_t count) {
    const size_t bytes = count * sizeof(VvFingerprint);
    if (pwrite(draft->descriptor, fingerprints, bytes, offset_after(skipped)) != (ssize_t)bytes) {
        draft->has_failed = true;
    }
}

static void end_page(VvCacheDraft *draft, size_t count) {
    vv_digest_add(draft->digest, draft->page, count * sizeof(VvFingerprint));
    for (size_t i = 0; i < count; i++) {
        draft->header.alive += vv_fingerprint_has_row(draft->page[i]);
    }
    if (!draft->has_failed && !draft->is_spread) {
        write_fingerprints(draft, draft->header.keys, draft->page, count);
    }
    draft->header.keys += (int64_t)count;
}

static void turn_to(VvCacheDraft *draft, int64_t id) {
    while (id > draft->header.keys + PAGE_FINGERPRINTS) {
        end_page(draft, PAGE_FINGERPRINTS);
        start_page(draft);
    }
}

static int create_file(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, S_IRWXU);
    unlink(path);
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

VvCacheDraft *vv_cache_draft(const char *path, const VvCache *base) {
    const int old = base != NULL ? open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    const int descriptor = old >= 0 ? old : create_file(path);
    if (descriptor < 0) {
        return NULL;
    }
    VvCacheDraft *draft = g_new0(VvCacheDraft, 1);
    draft->path = g_strdup(path);
    draft->descriptor = descriptor;
    draft->has_written = old < 0;
    draft->header.magic = MAGIC;
    draft->digest = vv_digest_new();
    draft->base_digest = vv_digest_new();
    if (base != NULL) {
        draft->base = (VvCache){fcntl(base->descriptor, F_DUPFD_CLOEXEC, 0), base->header};
        draft->patches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    }
    return draft;
}

static void add_patch(VvCacheDraft *draft, Patch patch) {
    const guint page = (patch.id - 1) / PAGE_FINGERPRINTS;
    while (draft->patches->len <= page) {
        g_ptr_array_add(draft->patches, g_array_new(FALSE, FALSE, sizeof(Patch)));
    }
    g_array_append_val(draft->patches->pdata[page], patch);
}

void vv_cache_put(VvCacheDraft *draft, int64_t id, VvFingerprint fingerprint) {
    if (id < 1 || id > UINT32_MAX || (draft->patches == NULL && id <= draft->last_id)) {
        draft->has_failed = true;
        return;
    }
    draft->last_id = MAX(draft->last_id, id);
    if (draft->patches != NULL) {
        add_patch(draft, (Patch){(uint32_t)id, fingerprint});
    } else {
        turn_to(draft, id);
        draft->page[id - 1 - draft->header.keys] = fingerprint;
    }
}

void vv_cache_spread(VvCacheDraft *draft, int64_t first_id, const VvFingerprint *fingerprints,
                     size_t count) {
    draft->is_spread = true;
    write_fingerprints(draft, first_id - 1, fingerprints, count);
}

static void *write_rest(void *data) {
    VvCacheDraft *draft = data;
    Header *header = &draft->header;
    const bool has_base = draft->patches != NULL;
    if (draft->is_spread) { /* it is read back, for its checksum */
        draft->base = (VvCache){draft->descriptor, .header.keys = draft->due_alive};
    }
    if (has_base || draft->is_spread) {
        start_page(draft);
    }
    int64_t keys = MAX(draft->last_id, draft->base.header.keys);
    turn_to(draft, keys);
    end_page(draft, (size_t)(keys - header->keys));
    memcpy(header->checksum, checksum_of(header, draft->digest).text, sizeof header->checksum);
    draft->is_sealed = !draft->has_failed &&
                       (draft->due_alive < 0 || draft->due_alive == header->alive) &&
                       (!has_base || is_intact(&draft->base.header, draft->base_digest));
    return NULL;
}

void vv_cache_seal(VvCacheDraft *draft, const VvCacheState *state, int64_t alive) {
    VvCacheState *own = &draft->header.state; /* whose padding is written too, and stays zero */
    own->seed = state->seed;
    own->load = state->load;
    own->stamp = state->stamp;
    own->bound = state->bound;
    own->latest = state->latest;
    draft->due_alive = alive;
    draft->has_written = true;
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
    if (draft->has_written && !draft->is_published) {
        unlink(draft->path);
    }
    if (draft->patches != NULL) {
        g_ptr_array_unref(draft->patches);
        close(draft->base.descriptor);
    }
    vv_digest_free(draft->digest);
    vv_digest_free(draft->base_digest);
    g_free(draft->path);
    g_free(draft);
}
