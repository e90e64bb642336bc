/* Writes the next cache file. One that inherits from the last is written by a thread of its own,
 * while the load commits, and over the old one: new pages would cost several times as much. Only
 * the header, which is written last, makes it valid again. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "read/sieve/cache_file.h"

typedef struct {
    int64_t id;
    VvPrint print;
} Patch;

struct VvCacheDraft {
    char *path;
    int descriptor;
    VvCacheHeader header; /* `keys` counts those on the pages before this one */
    VvCache base;         /* without keys if there is none */
    GArray *patches;      /* to the base, or NULL */
    GThread *writer;
    VvDigest *digest, *base_digest;
    bool has_failed, is_sealed, is_published;
    int64_t last_id;
    VvPrint page[VV_PAGE_PRINTS];
};

static void start_page(VvCacheDraft *draft) {
    int64_t done = draft->header.keys;
    size_t inherited = (size_t)CLAMP(draft->base.header.keys - done, 0, VV_PAGE_PRINTS);
    memset(draft->page + inherited, 0, (VV_PAGE_PRINTS - inherited) * sizeof(VvPrint));
    if (inherited > 0) {
        draft->has_failed |= !vv_cache_read_prints(&draft->base, done, draft->page, inherited);
        vv_digest_add(draft->base_digest, draft->page, inherited * sizeof(VvPrint));
    }
}

static void write_page(VvCacheDraft *draft, size_t count) {
    size_t bytes = count * sizeof(VvPrint);
    vv_digest_add(draft->digest, draft->page, bytes);
    draft->has_failed =
        draft->has_failed || !vv_write_all(draft->descriptor, (const char *)draft->page, bytes);
    draft->header.keys += (int64_t)count;
}

static void turn_to(VvCacheDraft *draft, int64_t id) {
    while (id > draft->header.keys + VV_PAGE_PRINTS) {
        write_page(draft, VV_PAGE_PRINTS);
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
    draft->header = (VvCacheHeader){.magic = VV_CACHE_MAGIC, .seed = seed};
    draft->digest = vv_digest_new();
    draft->base_digest = vv_digest_new();
    draft->has_failed = lseek(descriptor, sizeof(VvCacheHeader), SEEK_SET) < 0;
    if (base != NULL) {
        inherit(draft, base);
    }
    start_page(draft);
    return draft;
}

static void write_print(VvCacheDraft *draft, Patch patch) {
    draft->has_failed |= patch.id <= draft->last_id;
    if (!draft->has_failed) {
        draft->last_id = patch.id;
        turn_to(draft, patch.id);
        VvPrint *print = &draft->page[patch.id - 1 - draft->header.keys];
        draft->header.alive += vv_print_has_row(patch.print) - vv_print_has_row(*print);
        *print = patch.print;
    }
}

void vv_cache_put(VvCacheDraft *draft, int64_t first_id, const VvPrint *prints, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Patch patch = {first_id + (int64_t)i, prints[i]};
        if (draft->patches != NULL) {
            g_array_append_val(draft->patches, patch);
        } else {
            write_print(draft, patch);
        }
    }
}

static void *write_rest(void *data) {
    VvCacheDraft *draft = data;
    VvCacheHeader *header = &draft->header;
    bool has_base = draft->patches != NULL;
    for (guint i = 0; has_base && i < draft->patches->len; i++) {
        write_print(draft, g_array_index(draft->patches, Patch, i));
    }
    int64_t keys = MAX(draft->last_id, draft->base.header.keys);
    turn_to(draft, keys);
    write_page(draft, (size_t)(keys - header->keys));
    memcpy(header->checksum, vv_cache_checksum(header, draft->digest).text,
           sizeof header->checksum);
    draft->is_sealed = !draft->has_failed &&
                       (!has_base || vv_cache_is_intact(&draft->base.header, draft->base_digest));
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
    const VvCacheHeader *header = &draft->header;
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
