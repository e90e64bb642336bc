#include "read/sieve/sieve.h"

#include "read/sieve/pass.h"

enum { SHEAF_BYTES = 256 * 1024 };
enum {
    SMALLEST_INPUT_BYTES = 1024 * 1024,
    STRETCH_BYTES = 256 * 1024,
    TRIAL_BYTES = 16 * 1024 * 1024 /* so much is kept before the share of it counts */
};

typedef struct {
    GString *bytes;
    GArray *spans, *places;
} Sheaf;

/* The records of one CSV file that the sieve kept back, with their own lines and places. */
typedef struct {
    const VvCsvFile *file;
    VvPart part;
    GPtrArray *sheaves;
} Kept;

typedef struct {
    const Kept *kept;
    guint next_sheaf;
} Pass;

typedef struct {
    const Kept *kept;
    const Sheaf *sheaf;
    VvCsvBlock block; /* a view of the sheaf */
    char *spare;
    guint next_span;
} Batch;

static void free_sheaf(void *data) {
    Sheaf *sheaf = data;
    g_string_free(sheaf->bytes, TRUE);
    g_array_unref(sheaf->spans);
    g_array_unref(sheaf->places);
    g_free(sheaf);
}

static Kept *kept_new(const VvPart *part) {
    Kept *kept = g_new0(Kept, 1);
    kept->file = part->file;
    kept->part = *part;
    kept->sheaves = g_ptr_array_new_with_free_func(free_sheaf);
    return kept;
}

static void kept_free(Kept *kept) {
    g_ptr_array_unref(kept->sheaves);
    g_free(kept);
}

static Sheaf *sheaf_with_room(Kept *kept, size_t bytes) {
    GPtrArray *sheaves = kept->sheaves;
    Sheaf *sheaf = sheaves->len > 0 ? sheaves->pdata[sheaves->len - 1] : NULL;
    if (sheaf == NULL || sheaf->bytes->len + bytes + VV_MASK_BYTES >= SHEAF_BYTES - 1) {
        sheaf = g_new(Sheaf, 1);
        *sheaf = (Sheaf){g_string_new(""), g_array_new(FALSE, FALSE, sizeof(VvCsvSpan)),
                         g_array_new(FALSE, FALSE, sizeof(int64_t))};
        g_ptr_array_add(sheaves, sheaf);
    }
    return sheaf;
}

/* Copies a record, in the file's order. Returns the memory that it takes. */
static size_t keep_record(Kept *kept, const VvCsvBlock *block, VvCsvSpan span, int64_t place) {
    /* With the first byte of its line end, if it has one: a record without one may be cut. */
    size_t length = MIN(span.length + 1, block->length - span.start);
    Sheaf *sheaf = sheaf_with_room(kept, length);
    const char *text = block->bytes + span.start;
    span.start = (uint32_t)sheaf->bytes->len;
    g_string_append_len(sheaf->bytes, text, (gssize)length);
    g_array_append_val(sheaf->spans, span);
    g_array_append_val(sheaf->places, place);
    return length + sizeof span + sizeof place;
}

static void *pass_new(void *kept) {
    return g_memdup2(&(Pass){.kept = kept}, sizeof(Pass));
}

static void *batch_new(void *kept) {
    return g_memdup2(&(Batch){.kept = kept}, sizeof(Batch));
}

static void batch_free(void *data) {
    Batch *batch = data;
    g_free(batch->spare);
    g_free(batch);
}

static VvOk take(void *pass_data, void *batch_data, VvBatchSize *size, VarveError *error) {
    (void)error;
    Pass *pass = pass_data;
    Batch *batch = batch_data;
    *size = (VvBatchSize){.bytes_done = pass->kept->part.source->size};
    if (pass->next_sheaf < pass->kept->sheaves->len) {
        const Sheaf *sheaf = batch->sheaf = pass->kept->sheaves->pdata[pass->next_sheaf++];
        batch->block =
            (VvCsvBlock){.bytes = sheaf->bytes->str, .length = sheaf->bytes->len - VV_MASK_BYTES};
        batch->spare = g_realloc(batch->spare, sheaf->bytes->len);
        batch->next_span = 0;
        size->records = sheaf->spans->len;
    }
    return true;
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    (void)error;
    Batch *batch = data;
    guint index = batch->next_span++;
    vv_csv_read_record(batch->kept->file, &batch->block,
                       &g_array_index(batch->sheaf->spans, VvCsvSpan, index), batch->spare, record);
    record->place = g_array_index(batch->sheaf->places, int64_t, index);
    return true;
}

/* A stand-in for the part that has only these records. Add none after this. */
static const VvPart *kept_part(Kept *kept) {
    static const VvFormat format = {.pass_new = pass_new,
                                    .pass_free = g_free,
                                    .batch_new = batch_new,
                                    .batch_free = batch_free,
                                    .take = take,
                                    .next = next};
    static const char padding[VV_MASK_BYTES] = {0};
    for (guint i = 0; i < kept->sheaves->len; i++) {
        g_string_append_len(((Sheaf *)kept->sheaves->pdata[i])->bytes, padding, sizeof padding);
    }
    kept->part.format = &format;
    kept->part.file = kept;
    return &kept->part;
}

struct VvSieve {
    VvLayout *layout;
    GPtrArray *kept; /* Kept, by part */
};

/* One pass over all parts. */
typedef struct {
    VvRoll *roll;
    VvCacheDraft *draft;
    Kept *kept; /* of the current part */
    VvMonitor *monitor;
    int64_t records;
    int64_t kept_bytes, most_bytes;
    int64_t bytes_before_part, total_bytes;
} Tally;

/* VARVE_SIEVE=BYTES sieves files of any size, in stretches of that length. It is for tests. */
static size_t forced_stretch(void) {
    const char *bytes = g_getenv("VARVE_SIEVE");
    return bytes != NULL ? MIN(g_ascii_strtoull(bytes, NULL, 10), STRETCH_BYTES) : 0;
}

bool vv_sieve_suits(const VvLayout *layout) {
    for (size_t i = 0; i < layout->part_count; i++) {
        if (layout->parts[i].part->format != &vv_csv_format) {
            return false;
        }
    }
    return vv_layout_bytes(layout) >= SMALLEST_INPUT_BYTES || forced_stretch() > 0;
}

VvSieve *vv_sieve_new(VvLayout *layout, const VvTable *table, uint64_t seed) {
    VvSieve *sieve = g_new0(VvSieve, 1);
    sieve->layout = layout;
    sieve->kept = g_ptr_array_new_with_free_func((GDestroyNotify)kept_free);
    for (size_t i = 0; i < layout->part_count; i++) {
        layout->parts[i].fingerprinter =
            vv_fingerprinter_new(layout, &layout->parts[i], table, seed);
    }
    return sieve;
}

void vv_sieve_restore(VvSieve *sieve) {
    for (size_t i = 0; i < sieve->layout->part_count; i++) {
        sieve->layout->parts[i].sieved = NULL;
    }
    g_ptr_array_set_size(sieve->kept, 0);
}

void vv_sieve_free(VvSieve *sieve) {
    vv_sieve_restore(sieve);
    for (size_t i = 0; i < sieve->layout->part_count; i++) {
        g_clear_pointer(&sieve->layout->parts[i].fingerprinter, vv_fingerprinter_free);
    }
    g_ptr_array_unref(sieve->kept);
    g_free(sieve);
}

static bool pass_over(const VvPartLayout *part, Tally *tally,
                      bool (*take)(void *, const VvFingerprinted *)) {
    size_t stretch = forced_stretch() > 0 ? forced_stretch() : STRETCH_BYTES;
    tally->monitor = part->part->source->monitor;
    bool is_whole = vv_sieve_pass(&(VvSievePass){part, tally->roll, stretch, take, tally});
    tally->bytes_before_part += part->part->source->size;
    return is_whole;
}

static bool keep_unknown(void *context, const VvFingerprinted *fingerprinted) {
    Tally *tally = context;
    const VvCsvBlock *block = fingerprinted->block;
    size_t whole = block->span_count;
    /* A record in which the file stops is validated more strictly, so it is always kept. */
    if (whole > 0 && vv_csv_may_be_cut(block, &block->spans[whole - 1])) {
        whole--;
    }
    vv_roll_tick(tally->roll, fingerprinted->ids, whole);
    for (size_t i = 0; i < block->span_count; i++) {
        if (fingerprinted->ids[i] == 0 || i == whole) {
            VvCsvSpan span = block->spans[i];
            span.line += fingerprinted->first_line;
            tally->kept_bytes +=
                (int64_t)keep_record(tally->kept, block, span, tally->records + (int64_t)i + 1);
        }
    }
    tally->records += (int64_t)block->span_count;
    int64_t done = tally->bytes_before_part + fingerprinted->bytes_done;
    vv_progress(tally->monitor, "reading", done, tally->total_bytes);
    return tally->kept_bytes <= MIN(tally->most_bytes, MAX(TRIAL_BYTES, done / 4 * 3));
}

int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes) {
    VvLayout *layout = sieve->layout;
    Tally tally = {.roll = roll, .most_bytes = most_bytes, .total_bytes = vv_layout_bytes(layout)};
    vv_sieve_restore(sieve);
    for (size_t i = 0; i < layout->part_count; i++) {
        tally.kept = kept_new(layout->parts[i].part);
        g_ptr_array_add(sieve->kept, tally.kept);
        if (!pass_over(&layout->parts[i], &tally, keep_unknown)) {
            vv_sieve_restore(sieve);
            return -1;
        }
        layout->parts[i].sieved = kept_part(tally.kept);
    }
    return tally.records;
}

static bool put_fingerprints(void *context, const VvFingerprinted *fingerprinted) {
    Tally *tally = context;
    vv_cache_put(tally->draft, tally->records + 1, fingerprinted->fingerprints,
                 fingerprinted->block->span_count);
    tally->records += (int64_t)fingerprinted->block->span_count;
    return true;
}

bool vv_sieve_fingerprint_all(VvSieve *sieve, VvCacheDraft *draft) {
    const VvLayout *layout = sieve->layout;
    Tally tally = {.draft = draft};
    bool is_sound = !vv_inference_had_to_learn(layout->inference);
    for (size_t i = 0; is_sound && i < layout->part_count; i++) {
        VarveError ignored;
        is_sound = pass_over(&layout->parts[i], &tally, put_fingerprints) &&
                   vv_source_check_unchanged(layout->parts[i].part->source, &ignored);
    }
    return is_sound;
}
