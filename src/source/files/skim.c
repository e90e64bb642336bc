/* The one pass over a source's bytes that comes before its format is known. */
#include "base/system/system.h"
#include "source/files/source.h"

enum { PAGE_BYTES = 4096, STRETCH_BYTES = 256 * 1024, MOST_CONTINUATIONS = 3 };

typedef struct {
    /* Some processors copy four times slower to a place just past the start of a page. */
    _Alignas(PAGE_BYTES) char bytes[STRETCH_BYTES + MOST_CONTINUATIONS];
    size_t length;
    bool is_read;
    VarveError error;
} Stretch;

typedef struct {
    const VvSource *source;
    VvDigest *digest;
    Stretch *stretches;
    atomic_bool is_utf8;
    VarveError *error;
} Skim;

static size_t next_character(const char *bytes, size_t from, size_t end) {
    size_t at = from;
    while (at < MIN(end, from + MOST_CONTINUATIONS) && vv_utf8_is_continuation(bytes[at])) {
        at++;
    }
    return at;
}

/* A character belongs to the stretch in which it starts. */
static void read_stretch(void *context, size_t item, size_t slot) {
    Skim *skim = context;
    Stretch *stretch = &skim->stretches[slot];
    int64_t offset = (int64_t)item * STRETCH_BYTES;
    size_t with_overhang = MIN((size_t)(skim->source->size - offset), sizeof stretch->bytes);
    stretch->length = MIN(with_overhang, STRETCH_BYTES);
    stretch->is_read =
        vv_source_read(skim->source, offset, stretch->bytes, with_overhang, &stretch->error);
    if (stretch->is_read && skim->is_utf8) {
        size_t start = item == 0 ? 0 : next_character(stretch->bytes, 0, with_overhang);
        size_t length = next_character(stretch->bytes, stretch->length, with_overhang) - start;
        if (vv_utf8_valid_length(stretch->bytes + start, length) != length) {
            skim->is_utf8 = false;
        }
    }
}

static VvOk digest_stretch(void *context, size_t item, size_t slot) {
    (void)item;
    const Skim *skim = context;
    const Stretch *stretch = &skim->stretches[slot];
    if (!stretch->is_read) {
        *skim->error = stretch->error;
        return false;
    }
    vv_digest_add(skim->digest, stretch->bytes, stretch->length);
    return vv_may_continue(skim->source->monitor, skim->error);
}

VvOk vv_source_skim(VvSource *source, VvDigest *digest, VarveError *error) {
    size_t items = (size_t)((source->size + STRETCH_BYTES - 1) / STRETCH_BYTES);
    size_t slots = vv_relay_slots(items);
    Stretch *stretches = g_aligned_alloc0(slots, sizeof(Stretch), _Alignof(Stretch));
    const bool is_checked = source->is_skimmed;
    Skim skim = {source, digest, stretches, !is_checked, error};
    source->is_skimmed =
        vv_relay_run(&(VvRelay){items, slots, read_stretch, digest_stretch, &skim});
    g_aligned_free(stretches);
    source->is_utf8 = source->is_skimmed && (is_checked ? source->is_utf8 : skim.is_utf8);
    return source->is_skimmed;
}
