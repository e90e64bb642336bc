#include "read/sieve/pass.h"

#include "base/system/system.h"

/* How far a guess looks for a line end, and reads past its stretch to finish a record. */
enum { OVERHANG_BYTES = 4096, NO_GUESS = -1 };

typedef struct {
    int64_t guess;         /* the offset at which its first record starts */
    VvCsvSplitter reached; /* with lines counted from there */
    VvCsvBlock block;
    VvPassFindings found;
    GArray *fingerprints, *ids;
    /* For a fingerprinter that needs cells. */
    VvSlice *cells;
    GString *spare, *scratch;
} Stretch;

typedef struct {
    const VvSievePass *pass;
    const VvCsvFile *file;
    Stretch *stretches;
    int64_t offset, line; /* up to here all is taken */
    VvPassFindings found;
} Run;

static int64_t start_of(const Run *run, size_t item) {
    int64_t start = run->file->body.offset + (int64_t)(item * run->pass->stretch_bytes);
    return MIN(start, run->file->text.size);
}

/* The first start of a line from `start` on. */
static int64_t guess_from(const VvSource *source, int64_t start) {
    char bytes[OVERHANG_BYTES];
    size_t length = (size_t)MIN(source->size - start + 1, OVERHANG_BYTES);
    VarveError ignored;
    if (!vv_source_read(source, start - 1, bytes, length, &ignored)) {
        return NO_GUESS;
    }
    for (size_t i = 0; i + 1 < length; i++) {
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
            return start + (int64_t)i;
        }
    }
    return NO_GUESS;
}

static void fingerprint_block(const Run *run, Stretch *stretch) {
    const VvFingerprinter *fingerprinter = run->pass->part->fingerprinter;
    const VvCsvBlock *block = &stretch->block;
    VvFingerprint *fingerprints =
        (VvFingerprint *)g_array_set_size(stretch->fingerprints, (guint)block->span_count)->data;
    if (fingerprinter->is_left_out == NULL) {
        for (size_t i = 0; i < block->span_count; i++) {
            const VvCsvSpan *span = &block->spans[i];
            fingerprints[i] = vv_fingerprint_bytes(
                fingerprinter, (VvSlice){block->bytes + span->start, span->length});
        }
        return;
    }
    g_string_set_size(stretch->spare, block->length);
    VvRecord record = {.cells = stretch->cells};
    for (size_t i = 0; i < block->span_count; i++) {
        vv_csv_read_record(run->file, block, &block->spans[i], stretch->spare->str, &record);
        fingerprints[i] = vv_fingerprint_record(fingerprinter, &record, stretch->scratch);
    }
}

/* Reads from `offset` towards the end of the item. It may stop short of that. */
static bool read_stretch(const Run *run, Stretch *stretch, size_t item, int64_t offset,
                         bool is_guess) {
    int64_t end = start_of(run, item + 1);
    stretch->reached = (VvCsvSplitter){.source = &run->file->text,
                                       .dialect = run->file->body.dialect,
                                       .block_bytes = (size_t)(end - offset) + OVERHANG_BYTES,
                                       .offset = offset,
                                       .stop = end,
                                       .keeps_block_size = is_guess};
    VarveError for_the_reading_to_find;
    const VvCsvBlock *block = &stretch->block;
    if (!vv_csv_split(&stretch->reached, &stretch->block, SIZE_MAX, &for_the_reading_to_find) ||
        (!run->file->text.is_utf8 &&
         vv_utf8_valid_length(block->bytes, block->length) != block->length)) {
        return false;
    }
    stretch->found = vv_csv_screen(run->file, &stretch->block);
    fingerprint_block(run, stretch);
    if (run->pass->roll != NULL) {
        g_array_set_size(stretch->ids, (guint)block->span_count);
        vv_roll_find(run->pass->roll, (VvFingerprint *)stretch->fingerprints->data,
                     block->span_count, (uint32_t *)stretch->ids->data);
    }
    return true;
}

static void guess_stretch(void *context, size_t item, size_t slot) {
    const Run *run = context;
    Stretch *stretch = &run->stretches[slot];
    int64_t start = start_of(run, item);
    stretch->guess = item == 0 ? start : guess_from(&run->file->text, start);
    if (stretch->guess == NO_GUESS || stretch->guess >= start_of(run, item + 1) ||
        !read_stretch(run, stretch, item, stretch->guess, true)) {
        stretch->guess = NO_GUESS;
    }
}

static bool hand_over(Run *run, const Stretch *stretch) {
    const VvFingerprinted fingerprinted = {&stretch->block, run->line, stretch->reached.offset,
                                           (VvFingerprint *)stretch->fingerprints->data,
                                           (uint32_t *)stretch->ids->data};
    vv_csv_add_findings(&run->found, &stretch->found, run->line);
    run->offset = stretch->reached.offset;
    run->line += stretch->reached.line;
    return run->pass->take(run->pass->context, &fingerprinted);
}

static bool finish_stretch(void *context, size_t item, size_t slot) {
    Run *run = context;
    Stretch *stretch = &run->stretches[slot];
    bool goes_on = stretch->guess != run->offset || hand_over(run, stretch);
    while (goes_on && run->offset < start_of(run, item + 1)) {
        goes_on = read_stretch(run, stretch, item, run->offset, false) && hand_over(run, stretch);
    }
    if (stretch->block.capacity > 2 * (run->pass->stretch_bytes + OVERHANG_BYTES)) {
        vv_csv_block_clear(&stretch->block); /* or one huge record in each would add up */
    }
    return goes_on && !atomic_load(&run->file->text.monitor->interrupted);
}

static Stretch new_stretch(size_t width) {
    return (Stretch){.fingerprints = g_array_new(FALSE, FALSE, sizeof(VvFingerprint)),
                     .ids = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                     .cells = g_new(VvSlice, width),
                     .spare = g_string_new(""),
                     .scratch = g_string_new("")};
}

static void clear_stretch(Stretch *stretch) {
    vv_csv_block_clear(&stretch->block);
    g_array_unref(stretch->fingerprints);
    g_array_unref(stretch->ids);
    g_free(stretch->cells);
    g_string_free(stretch->spare, TRUE);
    g_string_free(stretch->scratch, TRUE);
}

bool vv_sieve_pass(const VvSievePass *pass) {
    const VvCsvFile *file = pass->part->part->file;
    size_t bytes = (size_t)(file->text.size - file->body.offset);
    size_t items = (bytes + pass->stretch_bytes - 1) / pass->stretch_bytes;
    size_t slots = vv_relay_slots(items);
    g_autofree Stretch *stretches = g_new(Stretch, slots);
    for (size_t i = 0; i < slots; i++) {
        stretches[i] = new_stretch(file->width);
    }
    Run run = {pass, file, stretches, file->body.offset, file->body.line, file->found};
    bool is_whole = vv_relay_run(&(VvRelay){items, slots, guess_stretch, finish_stretch, &run});
    for (size_t i = 0; i < slots; i++) {
        clear_stretch(&stretches[i]);
    }
    VarveError for_the_reading_to_find;
    return is_whole && vv_csv_end_pass(file, &run.found, &for_the_reading_to_find);
}
