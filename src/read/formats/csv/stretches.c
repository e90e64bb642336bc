/* Splits a text into records on all cores.
 *
 * A thread cannot know whether its stretch of the file starts inside quotes. It guesses that it
 * does not. The guess is checked against where the stretch before it ended, and a wrong one is done
 * again. So the records are exactly those that one splitter finds from the top. */
#include "base/system/system.h"
#include "read/formats/csv/splitter.h"

enum { STRETCH_BYTES = 256 * 1024 };
/* How far a guess looks for a line end, and reads past its stretch to finish a record. */
enum { OVERHANG_BYTES = 4096, NO_GUESS = -1 };

typedef struct {
    int64_t guess;         /* the offset at which its first record starts */
    VvCsvSplitter reached; /* with lines counted from there */
    VvBlock block;
    void *desk;
} Stretch;

typedef struct {
    const VvCsvSplitter *from;
    const VvBlockReader *reader;
    size_t stretch_bytes;
    Stretch *stretches;
    VvBlockPlace taken; /* up to here */
} Run;

size_t vv_forced_stretch(void) {
    const char *bytes = g_getenv("VARVE_SIEVE");
    return bytes != NULL ? MIN(g_ascii_strtoull(bytes, NULL, 10), STRETCH_BYTES) : 0;
}

static int64_t start_of(const Run *run, size_t item) {
    int64_t start = run->from->offset + (int64_t)(item * run->stretch_bytes);
    return MIN(start, run->from->source->size);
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

/* Reads from `offset` towards the end of the item. It may stop short of that. */
static bool read_stretch(const Run *run, Stretch *stretch, size_t item, int64_t offset,
                         bool is_guess) {
    const VvSource *source = run->from->source;
    int64_t end = start_of(run, item + 1);
    stretch->reached = (VvCsvSplitter){.source = source,
                                       .dialect = run->from->dialect,
                                       .block_bytes = (size_t)(end - offset) + OVERHANG_BYTES,
                                       .offset = offset,
                                       .stop = end,
                                       .keeps_block_size = is_guess};
    VarveError for_the_reading_to_find;
    VvBlock *block = &stretch->block;
    return vv_csv_split(&stretch->reached, block, SIZE_MAX, &for_the_reading_to_find) &&
           (source->is_utf8 ||
            vv_utf8_valid_length(block->bytes, block->length) == block->length) &&
           run->reader->look(run->reader->context, stretch->desk, block);
}

static void guess_stretch(void *context, size_t item, size_t slot) {
    const Run *run = context;
    Stretch *stretch = &run->stretches[slot];
    int64_t start = start_of(run, item);
    stretch->guess = item == 0 ? start : guess_from(run->from->source, start);
    if (stretch->guess == NO_GUESS || stretch->guess >= start_of(run, item + 1) ||
        !read_stretch(run, stretch, item, stretch->guess, true)) {
        stretch->guess = NO_GUESS;
    }
}

static bool hand_over(Run *run, const Stretch *stretch) {
    VvBlockPlace *taken = &run->taken;
    taken->bytes_done = stretch->reached.offset;
    const VvBlockPlace place = *taken;
    taken->lines_before += stretch->reached.line;
    taken->records_before += (int64_t)stretch->block.span_count;
    return run->reader->take(run->reader->context, stretch->desk, &stretch->block, place);
}

static bool finish_stretch(void *context, size_t item, size_t slot) {
    Run *run = context;
    Stretch *stretch = &run->stretches[slot];
    bool goes_on = stretch->guess != run->taken.bytes_done || hand_over(run, stretch);
    while (goes_on && run->taken.bytes_done < start_of(run, item + 1)) {
        goes_on = read_stretch(run, stretch, item, run->taken.bytes_done, false) &&
                  hand_over(run, stretch);
    }
    if (stretch->block.capacity > 2 * (run->stretch_bytes + OVERHANG_BYTES)) {
        vv_block_clear(&stretch->block); /* or one huge record in each would add up */
    }
    return goes_on && !atomic_load(&run->from->source->monitor->interrupted);
}

bool vv_csv_split_all(const VvCsvSplitter *from, const VvBlockReader *reader) {
    const size_t forced = vv_forced_stretch();
    const size_t stretch_bytes = forced > 0 ? forced : STRETCH_BYTES;
    const size_t bytes = (size_t)(from->source->size - from->offset);
    const size_t items = (bytes + stretch_bytes - 1) / stretch_bytes;
    const size_t slots = vv_relay_slots(items);
    g_autofree Stretch *stretches = g_new0(Stretch, slots);
    for (size_t i = 0; i < slots; i++) {
        stretches[i].desk = reader->new_desk(reader->context);
    }
    Run run = {from, reader, stretch_bytes, stretches, {from->line, 0, from->offset}};
    bool is_whole = vv_relay_run(&(VvRelay){items, slots, guess_stretch, finish_stretch, &run});
    for (size_t i = 0; i < slots; i++) {
        vv_block_clear(&stretches[i].block);
        reader->free_desk(stretches[i].desk);
    }
    return is_whole;
}
