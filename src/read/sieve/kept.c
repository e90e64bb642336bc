#include "read/sieve/kept.h"

#include <string.h>

enum { SHEAF_BYTES = 256 * 1024 };

typedef struct {
    VvBlock block;
    GArray *places; /* int64_t */
} Sheaf;

struct VvKept {
    const VvPart *whole;
    VvPart part;
    GPtrArray *sheaves;
};

typedef struct {
    const VvKept *kept;
    guint next_sheaf;
} Pass;

typedef struct {
    const VvFormat *format;
    void *own; /* that format's batch */
    const int64_t *next_place;
} Batch;

static void free_sheaf(void *data) {
    Sheaf *sheaf = data;
    vv_block_clear(&sheaf->block);
    g_array_unref(sheaf->places);
    g_free(sheaf);
}

static Sheaf *sheaf_with_room(VvKept *kept, size_t bytes) {
    GPtrArray *sheaves = kept->sheaves;
    Sheaf *sheaf = sheaves->len > 0 ? sheaves->pdata[sheaves->len - 1] : NULL;
    if (sheaf == NULL || sheaf->block.length + bytes >= SHEAF_BYTES) {
        sheaf = g_new0(Sheaf, 1);
        sheaf->places = g_array_new(FALSE, FALSE, sizeof(int64_t));
        vv_block_reset(&sheaf->block, sheaves->len > 0 ? SHEAF_BYTES : 0);
        g_ptr_array_add(sheaves, sheaf);
    }
    return sheaf;
}

size_t vv_kept_add(VvKept *kept, const VvBlock *block, VvRecordSpan span, int64_t place) {
    Sheaf *sheaf = sheaf_with_room(kept, span.length);
    memcpy(vv_block_add(&sheaf->block, span), block->bytes + span.start, span.length);
    if (vv_span_may_be_cut(block, &span)) { /* and so it is the last */
        sheaf->block.bytes[--sheaf->block.length] = '\0';
    }
    g_array_append_val(sheaf->places, place);
    return span.length + 1 + sizeof span + sizeof place;
}

static void *pass_new(void *kept) {
    return g_memdup2(&(Pass){.kept = kept}, sizeof(Pass));
}

static void *batch_new(void *kept) {
    const VvPart *whole = ((const VvKept *)kept)->whole;
    const Batch batch = {whole->format, whole->format->batch_new(whole->file), NULL};
    return g_memdup2(&batch, sizeof batch);
}

static void batch_free(void *data) {
    Batch *batch = data;
    batch->format->batch_free(batch->own);
    g_free(batch);
}

static VvOk take(void *pass_data, void *batch_data, VvBatchSize *size,
                 G_GNUC_UNUSED VarveError *error) {
    Pass *pass = pass_data;
    Batch *batch = batch_data;
    *size = (VvBatchSize){.bytes_done = pass->kept->part.source->size};
    if (pass->next_sheaf < pass->kept->sheaves->len) {
        const Sheaf *sheaf = pass->kept->sheaves->pdata[pass->next_sheaf++];
        batch->format->as_bytes->give(batch->own, &sheaf->block);
        batch->next_place = &g_array_index(sheaf->places, int64_t, 0);
        size->records = sheaf->block.span_count;
    }
    return true;
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    Batch *batch = data;
    const bool is_read = batch->format->next(batch->own, record, error);
    record->place = *batch->next_place++;
    return is_read;
}

VvKept *vv_kept_new(const VvPart *part) {
    static const VvFormat format = {.pass_new = pass_new,
                                    .pass_free = g_free,
                                    .batch_new = batch_new,
                                    .batch_free = batch_free,
                                    .take = take,
                                    .next = next};
    VvKept *kept = g_new(VvKept, 1);
    *kept = (VvKept){part, *part, g_ptr_array_new_with_free_func(free_sheaf)};
    kept->part.format = &format;
    kept->part.file = kept;
    return kept;
}

void vv_kept_free(VvKept *kept) {
    g_ptr_array_unref(kept->sheaves);
    g_free(kept);
}

const VvPart *vv_kept_part(const VvKept *kept) {
    return &kept->part;
}
