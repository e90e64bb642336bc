#include "read/sieve/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC UINT64_C(0x7661727665530001) /* the last byte is the layout's version */

enum { PAGE_PRINTS = 16 * 1024 };

/* In the machine's own byte order. */
typedef struct {
    uint64_t magic, seed;
    int64_t keys, alive;
    char stamp[sizeof(VvDigestText) - 1];
    char checksum[sizeof(VvDigestText) - 1]; /* of the prints, then of the members above */
} Header;

struct VvCache {
    int descriptor;
    Header header;
};

struct VvCacheDraft {
    char *path, *draft_path; /* the latter is NULL once it is published */
    int descriptor;
    Header header; /* `keys` counts those on the pages before this one */
    const VvCache *base;
    VvDigest *digest, *base_digest;
    bool has_failed, is_sealed;
    int64_t last_id;
    VvPrint page[PAGE_PRINTS];
};

static bool read_prints(const VvCache *cache, int64_t skipped, VvPrint *prints, size_t count,
                        VvDigest *digest) {
    size_t bytes = count * sizeof(VvPrint);
    off_t offset = (off_t)(sizeof(Header) + (size_t)skipped * sizeof(VvPrint));
    if (pread(cache->descriptor, prints, bytes, offset) != (ssize_t)bytes) {
        return false;
    }
    vv_digest_add(digest, prints, bytes);
    return true;
}

static VvDigestText checksum_of(const Header *header, VvDigest *of_prints) {
    vv_digest_add(of_prints, header, offsetof(Header, checksum));
    return vv_digest_text(of_prints);
}

static bool is_intact(const Header *header, VvDigest *of_prints) {
    return memcmp(checksum_of(header, of_prints).text, header->checksum, sizeof header->checksum) ==
           0;
}

static bool read_header(VvCache *cache, VvDigestText stamp) {
    Header *header = &cache->header;
    struct stat status;
    return fstat(cache->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           read(cache->descriptor, header, sizeof *header) == sizeof *header &&
           header->magic == MAGIC && memcmp(header->stamp, stamp.text, sizeof header->stamp) == 0 &&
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

VvRoll *vv_cache_read(const VvCache *cache) {
    const int64_t keys = cache->header.keys;
    g_autoptr(VvRoll) roll = vv_roll_new(keys);
    g_autoptr(VvDigest) digest = vv_digest_new();
    bool is_read = roll != NULL;
    for (int64_t done = 0; is_read && done < keys; done += PAGE_PRINTS) {
        is_read = read_prints(cache, done, vv_roll_prints(roll) + done,
                              (size_t)MIN(keys - done, PAGE_PRINTS), digest);
    }
    if (!is_read || !is_intact(&cache->header, digest)) {
        return NULL;
    }
    vv_roll_index(roll);
    return g_steal_pointer(&roll);
}

static int64_t base_keys(const VvCacheDraft *draft) {
    return draft->base != NULL ? draft->base->header.keys : 0;
}

static void start_page(VvCacheDraft *draft) {
    int64_t done = draft->header.keys;
    size_t inherited = (size_t)CLAMP(base_keys(draft) - done, 0, PAGE_PRINTS);
    memset(draft->page + inherited, 0, (PAGE_PRINTS - inherited) * sizeof(VvPrint));
    draft->has_failed |= inherited > 0 && !read_prints(draft->base, done, draft->page, inherited,
                                                       draft->base_digest);
}

static void write_page(VvCacheDraft *draft, size_t count) {
    size_t bytes = count * sizeof(VvPrint);
    vv_digest_add(draft->digest, draft->page, bytes);
    draft->has_failed =
        draft->has_failed || !vv_write_all(draft->descriptor, (const char *)draft->page, bytes);
    draft->header.keys += (int64_t)count;
}

static void turn_to(VvCacheDraft *draft, int64_t id) {
    while (id > draft->header.keys + PAGE_PRINTS) {
        write_page(draft, PAGE_PRINTS);
        start_page(draft);
    }
}

/* One name will do, as loads of one table take turns. What a killed one left is replaced. */
static int create_draft(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, S_IRWXU);
    unlink(path);
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

VvCacheDraft *vv_cache_draft(const char *path, uint64_t seed, const VvCache *base) {
    g_autofree char *draft_path = g_strconcat(path, ".new", NULL);
    int descriptor = create_draft(draft_path);
    if (descriptor < 0) {
        return NULL;
    }
    VvCacheDraft *draft = g_new0(VvCacheDraft, 1);
    draft->path = g_strdup(path);
    draft->draft_path = g_steal_pointer(&draft_path);
    draft->descriptor = descriptor;
    draft->header =
        (Header){.magic = MAGIC, .seed = seed, .alive = base != NULL ? base->header.alive : 0};
    draft->base = base;
    draft->digest = vv_digest_new();
    draft->base_digest = vv_digest_new();
    draft->has_failed = lseek(descriptor, sizeof(Header), SEEK_SET) < 0;
    start_page(draft);
    return draft;
}

void vv_cache_put(VvCacheDraft *draft, int64_t first_id, const VvPrint *prints, size_t count) {
    draft->has_failed |= first_id <= draft->last_id;
    for (size_t i = 0; i < count && !draft->has_failed; i++) {
        draft->last_id = first_id + (int64_t)i;
        turn_to(draft, draft->last_id);
        VvPrint *print = &draft->page[draft->last_id - 1 - draft->header.keys];
        draft->header.alive += vv_print_has_row(prints[i]) - vv_print_has_row(*print);
        *print = prints[i];
    }
}

void vv_cache_seal(VvCacheDraft *draft, VvDigestText stamp) {
    Header *header = &draft->header;
    int64_t keys = MAX(draft->last_id, base_keys(draft));
    turn_to(draft, keys);
    write_page(draft, (size_t)(keys - header->keys));
    memcpy(header->stamp, stamp.text, sizeof header->stamp);
    memcpy(header->checksum, checksum_of(header, draft->digest).text, sizeof header->checksum);
    draft->is_sealed =
        !draft->has_failed &&
        (draft->base == NULL || is_intact(&draft->base->header, draft->base_digest)) &&
        pwrite(draft->descriptor, header, sizeof *header, 0) == sizeof *header;
    draft->base = NULL;
}

void vv_cache_publish(VvCacheDraft *draft) {
    /* Renaming over a file would make ext4 write the new one to disk first. */
    unlink(draft->path);
    if (draft->is_sealed && rename(draft->draft_path, draft->path) == 0) {
        g_clear_pointer(&draft->draft_path, g_free);
    }
}

void vv_cache_draft_free(VvCacheDraft *draft) {
    close(draft->descriptor);
    if (draft->draft_path != NULL) {
        unlink(draft->draft_path);
    }
    vv_digest_free(draft->digest);
    vv_digest_free(draft->base_digest);
    g_free(draft->draft_path);
    g_free(draft->path);
    g_free(draft);
}
