#include "read/sieve/sieve.h"

#include "read/sieve/kept.h"
#include "read/sieve/pass.h"
#include "read/survey.h"

enum {
    SMALLEST_INPUT_BYTES = 1024 * 1024,
    STRETCH_BYTES = 256 * 1024,
    TRIAL_BYTES = 16 * 1024 * 1024 /* so much is kept before the share of it counts */
};

struct VvSieve {
    VvLayout *layout;
    GPtrArray *kept; /* VvKept, by part */
};

/* One pass over all parts. */
typedef struct {
    VvRoll *roll;
    VvCacheDraft *draft;
    VvKept *kept; /* of the current part */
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
    sieve->kept = g_ptr_array_new_with_free_func((GDestroyNotify)vv_kept_free);
    for (size_t i = 0; i < layout->part_count; i++) {
        layout->parts[i].printer = vv_printer_new(layout, &layout->parts[i], table, seed);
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
        g_clear_pointer(&sieve->layout->parts[i].printer, vv_printer_free);
    }
    g_ptr_array_unref(sieve->kept);
    g_free(sieve);
}

static bool pass_over(const VvPartLayout *part, Tally *tally,
                      bool (*take)(void *, const VvPrinted *)) {
    size_t stretch = forced_stretch() > 0 ? forced_stretch() : STRETCH_BYTES;
    tally->monitor = part->part->source->monitor;
    bool is_whole = vv_sieve_pass(&(VvSievePass){part, tally->roll, stretch, take, tally});
    tally->bytes_before_part += part->part->source->size;
    return is_whole;
}

static bool keep_unknown(void *context, const VvPrinted *printed) {
    Tally *tally = context;
    const VvCsvBlock *block = printed->block;
    size_t whole = block->span_count;
    /* A record in which the file stops is judged more strictly, so it is always kept. */
    if (whole > 0 && vv_csv_may_be_cut(block, &block->spans[whole - 1])) {
        whole--;
    }
    vv_roll_tick(tally->roll, printed->ids, whole);
    for (size_t i = 0; i < block->span_count; i++) {
        if (printed->ids[i] == 0 || i == whole) {
            VvCsvSpan span = block->spans[i];
            span.line += printed->first_line;
            tally->kept_bytes +=
                (int64_t)vv_kept_add(tally->kept, block, span, tally->records + (int64_t)i + 1);
        }
    }
    tally->records += (int64_t)block->span_count;
    int64_t done = tally->bytes_before_part + printed->bytes_done;
    vv_progress(tally->monitor, "reading", done, tally->total_bytes);
    return tally->kept_bytes <= MIN(tally->most_bytes, MAX(TRIAL_BYTES, done / 4 * 3));
}

int64_t vv_sieve_shake(VvSieve *sieve, VvRoll *roll, int64_t most_bytes) {
    VvLayout *layout = sieve->layout;
    Tally tally = {.roll = roll, .most_bytes = most_bytes, .total_bytes = vv_layout_bytes(layout)};
    vv_sieve_restore(sieve);
    for (size_t i = 0; i < layout->part_count; i++) {
        tally.kept = vv_kept_new(layout->parts[i].part);
        g_ptr_array_add(sieve->kept, tally.kept);
        if (!pass_over(&layout->parts[i], &tally, keep_unknown)) {
            vv_sieve_restore(sieve);
            return -1;
        }
        layout->parts[i].sieved = vv_kept_part(tally.kept);
    }
    return tally.records;
}

static bool put_prints(void *context, const VvPrinted *printed) {
    Tally *tally = context;
    vv_cache_put(tally->draft, tally->records + 1, printed->prints, printed->block->span_count);
    tally->records += (int64_t)printed->block->span_count;
    return true;
}

bool vv_sieve_print_all(VvSieve *sieve, VvCacheDraft *draft) {
    const VvLayout *layout = sieve->layout;
    Tally tally = {.draft = draft};
    bool is_sound = !vv_survey_had_to_learn(layout->survey);
    for (size_t i = 0; is_sound && i < layout->part_count; i++) {
        VarveError ignored;
        is_sound = pass_over(&layout->parts[i], &tally, put_prints) &&
                   vv_source_check_unchanged(layout->parts[i].part->source, &ignored);
    }
    return is_sound;
}
