#include "read/sieve/sieve.h"

#include "read/formats/csv/csv.h"
#include "read/sieve/fingerprint.h"
#include "read/sieve/kept.h"
#include "read/sieve/roll.h"

enum {
    SMALLEST_INPUT_BYTES = 1024 * 1024,
    TRIAL_BYTES = 16 * 1024 * 1024 /* so much is kept before the share of it counts */
};

struct VvSieve {
    VvLayout *layout;
    GPtrArray *kept; /* VvKept, by part */
    int64_t kept_records;
};

bool vv_sieve_suits(const VvLayout *layout, int64_t least_bytes) {
    for (size_t i = 0; i < layout->part_count; i++) {
        if (layout->parts[i].part->format->as_bytes == NULL) {
            return false;
        }
    }
    return vv_layout_bytes(layout) >= MAX(least_bytes, SMALLEST_INPUT_BYTES) ||
           vv_forced_stretch() > 0;
}

VvSieve *vv_sieve_new(VvLayout *layout, const VvSieveTerms *terms) {
    VvSieve *sieve = g_new0(VvSieve, 1);
    sieve->layout = layout;
    sieve->kept = g_ptr_array_new_with_free_func((GDestroyNotify)vv_kept_free);
    for (size_t i = 0; i < layout->part_count; i++) {
        layout->parts[i].fingerprinter = vv_fingerprinter_new(layout, &layout->parts[i], terms);
        layout->parts[i].draft = terms->draft;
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
        sieve->layout->parts[i].draft = NULL;
    }
    g_ptr_array_unref(sieve->kept);
    g_free(sieve);
}

/* One pass over all parts. */
typedef struct {
    VvRoll *roll;
    const VvPartLayout *part; /* the current one */
    VvKept *kept;             /* of that */
    int64_t records, records_before_part;
    int64_t kept_records, kept_bytes, most_bytes;
    int64_t bytes_before_part, total_bytes;
} Shaking;

typedef struct {
    const VvPart *part;
    GArray *fingerprints, *ids;
    /* For a fingerprinter that needs cells. */
    void *batch;
    VvSlice *cells;
    GString *scratch;
} Desk;

static void *new_desk(void *context) {
    const VvPart *part = ((const Shaking *)context)->part->part;
    const Desk desk = {.part = part,
                       .fingerprints = g_array_new(FALSE, FALSE, sizeof(VvFingerprint)),
                       .ids = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .batch = part->format->batch_new(part->file),
                       .cells = g_new(VvSlice, part->header.width),
                       .scratch = g_string_new("")};
    return g_memdup2(&desk, sizeof desk);
}

static void free_desk(void *data) {
    Desk *desk = data;
    g_array_unref(desk->fingerprints);
    g_array_unref(desk->ids);
    desk->part->format->batch_free(desk->batch);
    g_free(desk->cells);
    g_string_free(desk->scratch, TRUE);
    g_free(desk);
}

static bool fingerprint_by_cells(const VvPartLayout *part, const Desk *desk, const VvBlock *block,
                                 VvFingerprint *fingerprints) {
    const VvFormat *format = desk->part->format;
    VarveError for_the_reading_to_find;
    VvRecord record = {.cells = desk->cells, .converters = part->converters};
    format->as_bytes->give(desk->batch, block);
    for (size_t i = 0; i < block->span_count; i++) {
        if (!format->next(desk->batch, &record, &for_the_reading_to_find)) {
            return false;
        }
        fingerprints[i] = vv_fingerprint_record(part->fingerprinter, &record, desk->scratch);
    }
    return true;
}

static bool look_up(void *context, void *data, VvBlock *block) {
    const Shaking *shaking = context;
    const Desk *desk = data;
    const VvFingerprinter *fingerprinter = shaking->part->fingerprinter;
    const guint count = (guint)block->span_count;
    VvFingerprint *fingerprints =
        (VvFingerprint *)g_array_set_size(desk->fingerprints, count)->data;
    if (fingerprinter->heeded == NULL) {
        vv_fingerprint_block(fingerprinter, block, fingerprints);
    } else if (!fingerprint_by_cells(shaking->part, desk, block, fingerprints)) {
        return false;
    }
    vv_roll_find(shaking->roll, fingerprints, count,
                 (uint32_t *)g_array_set_size(desk->ids, count)->data);
    return true;
}

static bool keep_unknown(void *context, void *desk, const VvBlock *block, VvBlockPlace place) {
    Shaking *shaking = context;
    const uint32_t *ids = (const uint32_t *)((const Desk *)desk)->ids->data;
    size_t whole = block->span_count;
    /* A record in which the file stops is validated more strictly, so it is always kept. */
    if (whole > 0 && vv_span_may_be_cut(block, &block->spans[whole - 1])) {
        whole--;
    }
    vv_roll_tick(shaking->roll, ids, whole);
    const int64_t first_place = shaking->records_before_part + place.records_before + 1;
    for (size_t i = 0; i < block->span_count; i++) {
        if (ids[i] == 0 || i == whole) {
            VvRecordSpan span = block->spans[i];
            span.line += place.lines_before;
            shaking->kept_records++;
            shaking->kept_bytes +=
                (int64_t)vv_kept_add(shaking->kept, block, span, first_place + (int64_t)i);
        }
    }
    shaking->records += (int64_t)block->span_count;
    vv_progress(shaking->part->part->source->monitor, "reading",
                shaking->bytes_before_part + place.bytes_done, shaking->total_bytes);
    return shaking->kept_bytes <= shaking->most_bytes &&
           (shaking->kept_bytes <= TRIAL_BYTES ||
            shaking->kept_records <= shaking->records / 4 * 3);
}

int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes) {
    VvLayout *layout = sieve->layout;
    Shaking shaking = {
        .roll = roll, .most_bytes = most_bytes, .total_bytes = vv_layout_bytes(layout)};
    const VvBlockReader reader = {new_desk, free_desk, look_up, keep_unknown, &shaking};
    vv_sieve_restore(sieve);
    for (size_t i = 0; i < layout->part_count; i++) {
        const VvPart *part = layout->parts[i].part;
        shaking.part = &layout->parts[i];
        shaking.kept = vv_kept_new(part);
        shaking.records_before_part = shaking.records;
        g_ptr_array_add(sieve->kept, shaking.kept);
        if (!part->format->as_bytes->read_blocks(part->file, &reader)) {
            vv_sieve_restore(sieve);
            return -1;
        }
        shaking.bytes_before_part += part->source->size;
        layout->parts[i].sieved = vv_kept_part(shaking.kept);
    }
    sieve->kept_records = shaking.kept_records;
    return shaking.records;
}

int64_t vv_sieve_kept(const VvSieve *sieve) {
    return sieve->kept_records;
}
