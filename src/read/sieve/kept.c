#include "read/sieve/kept.h"

#include "read/csv/mask.h"

enum { SHEAF_BYTES = 256 * 1024 };

typedef struct {
    GString *bytes;
    GArray *spans, *places;
} Sheaf;

struct VvKept {
    const VvCsvFile *file;
    VvPart part;
    GPtrArray *sheaves;
};

typedef struct {
    const VvKept *kept;
    guint next_sheaf;
} Pass;

typedef struct {
    const VvKept *kept;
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

VvKept *vv_kept_new(const VvPart *part) {
    VvKept *kept = g_new0(VvKept, 1);
    kept->file = part->file;
    kept->part = *part;
    kept->sheaves = g_ptr_array_new_with_free_func(free_sheaf);
    return kept;
}

void vv_kept_free(VvKept *kept) {
    g_ptr_array_unref(kept->sheaves);
    g_free(kept);
}

static Sheaf *sheaf_with_room(VvKept *kept, size_t bytes) {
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

size_t vv_kept_add(VvKept *kept, const VvCsvBlock *block, VvCsvSpan span, int64_t place) {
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

const VvPart *vv_kept_part(VvKept *kept) {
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
