#include "read/scan.h"

#include <string.h>

#include "read/sieve/sieve.h"

enum { ARENA_BYTES = 64 * 1024, BYTES_PER_THREAD = 1024 * 1024, GUESSED_CELL_BYTES = 10 };

struct VvScan {
    const VvLayout *layout;
    VvMonitor *monitor;
    GMutex lock;
    size_t part;
    void *pass; /* over that part, or NULL */
    int64_t records_taken;
    int64_t bytes_before_part, total_bytes;
    bool has_failed;
};

struct VvCursor {
    const VvLayout *layout;
    const VvPartLayout *part; /* of the batch; NULL without one */
    void *batch;
    size_t ready;
    int64_t place;
    VvRecord record;
    VvValue *values;
    GStringChunk *arena;
    bool wants_fingerprints;
    GString *scratch;
    VvFingerprint fingerprint;
    GArray *unspread; /* VvFingerprint, of the batch's rows so far */
};

static bool describe_column(const VvLayout *layout, size_t index, VvRelationColumn *column) {
    static const VvRelationColumn BOOKKEEPING[VV_BOOKKEEPING_COLUMNS] = {
        [VV_PART] = {"_part", .type.kind = VARVE_INTEGER, .is_small = true},
        [VV_LINE] = {"_line", .type.kind = VARVE_INTEGER},
        [VV_PLACE] = {"_place", .type.kind = VARVE_INTEGER},
        [VV_PROBLEM] = {"_problem", .type.kind = VARVE_TEXT},
        [VV_RECORD] = {"_record", .type.kind = VARVE_TEXT},
        [VV_FINGERPRINT] = {"_fingerprint", .type.kind = VARVE_BINARY},
    };
    if (index >= layout->slot_count + VV_BOOKKEEPING_COLUMNS) {
        return false;
    }
    *column = index < layout->slot_count
                  ? (VvRelationColumn){layout->slots[index].name, layout->slots[index].type, false}
                  : BOOKKEEPING[index - layout->slot_count];
    return true;
}

static int64_t guess_rows(const VvLayout *layout) {
    const int64_t row_bytes = (int64_t)layout->parts[0].part->header.width * GUESSED_CELL_BYTES;
    return vv_layout_bytes(layout) / MAX(row_bytes, 1) + 1;
}

static int64_t most_threads(const VvLayout *layout) {
    return vv_layout_bytes(layout) / BYTES_PER_THREAD + 1;
}

static const VvPart *to_read(const VvPartLayout *part) {
    return part->sieved != NULL ? part->sieved : part->part;
}

static VvScan *new_scan(const VvLayout *layout, VvMonitor *monitor) {
    VvScan *scan = g_new0(VvScan, 1);
    scan->layout = layout;
    scan->monitor = monitor;
    g_mutex_init(&scan->lock);
    scan->total_bytes = vv_layout_bytes(layout);
    return scan;
}

static void free_scan(VvScan *scan) {
    if (scan->pass != NULL) {
        to_read(&scan->layout->parts[scan->part])->format->pass_free(scan->pass);
    }
    g_mutex_clear(&scan->lock);
    g_free(scan);
}

static VvCursor *new_cursor(const VvLayout *layout, size_t *columns, size_t count) {
    bool wants_fingerprints = false;
    for (size_t i = 0; i < count; i++) {
        if (columns[i] >= layout->slot_count + VV_BOOKKEEPING_COLUMNS) {
            columns[i] = layout->slot_count + VV_PLACE;
        }
        wants_fingerprints |= columns[i] == layout->slot_count + VV_FINGERPRINT;
    }
    VvCursor *cursor = g_new0(VvCursor, 1);
    cursor->layout = layout;
    cursor->record.cells = g_new0(VvSlice, VV_MAX_COLUMNS);
    cursor->values = g_new0(VvValue, layout->slot_count + VV_BOOKKEEPING_COLUMNS);
    cursor->arena = g_string_chunk_new(ARENA_BYTES);
    cursor->wants_fingerprints = wants_fingerprints;
    cursor->scratch = g_string_new("");
    cursor->unspread = g_array_new(FALSE, FALSE, sizeof(VvFingerprint));
    return cursor;
}

static void drop_batch(VvCursor *cursor) {
    if (cursor->part != NULL) {
        to_read(cursor->part)->format->batch_free(cursor->batch);
        cursor->part = NULL;
    }
}

static void free_cursor(VvCursor *cursor) {
    drop_batch(cursor);
    g_free(cursor->record.cells);
    g_free(cursor->values);
    g_string_chunk_free(cursor->arena);
    g_string_free(cursor->scratch, TRUE);
    g_array_unref(cursor->unspread);
    g_free(cursor);
}

/* Leaves the cursor without rows if the current part is exhausted, and moves on to the next. */
static VvOk take_batch(VvScan *scan, VvCursor *cursor, VarveError *error) {
    const VvPartLayout *layout = &scan->layout->parts[scan->part];
    const VvPart *part = to_read(layout);
    if (scan->pass == NULL) {
        scan->pass = part->format->pass_new(part->file);
    }
    if (cursor->part != layout) {
        drop_batch(cursor);
        cursor->part = layout;
        cursor->batch = part->format->batch_new(part->file);
    }
    cursor->place = scan->records_taken + 1;
    VvBatchSize size = {0};
    if (!vv_may_continue(scan->monitor, error) ||
        !part->format->take(scan->pass, cursor->batch, &size, error)) {
        return false;
    }
    cursor->ready = size.records;
    scan->records_taken += (int64_t)size.records;
    if (size.records > 0) {
        vv_progress(scan->monitor, "reading", scan->bytes_before_part + size.bytes_done,
                    scan->total_bytes);
        return true;
    }
    part->format->pass_free(g_steal_pointer(&scan->pass));
    scan->bytes_before_part += part->source->size;
    scan->part++;
    return vv_source_check_unchanged(part->source, error);
}

static VvOk fill(VvCursor *cursor, VvScan *scan, size_t *ready, VarveError *error) {
    g_string_chunk_clear(cursor->arena);
    bool is_sound = true;
    if (cursor->ready == 0) {
        g_mutex_lock(&scan->lock);
        while (cursor->ready == 0 && !scan->has_failed && scan->part < scan->layout->part_count) {
            is_sound = take_batch(scan, cursor, error);
            scan->has_failed = !is_sound;
        }
        g_mutex_unlock(&scan->lock);
    }
    *ready = cursor->ready;
    return is_sound;
}

/* A record may be bad for holding a NUL, which not every engine can store. */
static VvSlice raw_text(const VvRecord *record, GStringChunk *arena) {
    const VvSpeller *speller = &record->speller;
    const VvSlice raw = speller->spell != NULL ? speller->spell(speller->batch) : record->raw;
    if (raw.length == 0 || memchr(raw.text, '\0', raw.length) == NULL) {
        return raw;
    }
    g_autofree char *marked = g_utf8_make_valid(raw.text, (gssize)raw.length);
    return (VvSlice){g_string_chunk_insert(arena, marked), strlen(marked)};
}

/* The row is the one before the cursor's place. */
static void spread_fingerprint(VvCursor *cursor, VvCacheDraft *draft) {
    GArray *unspread = g_array_append_val(cursor->unspread, cursor->fingerprint);
    if (cursor->ready == 0) {
        vv_cache_spread(draft, cursor->place - unspread->len, (VvFingerprint *)unspread->data,
                        unspread->len);
        g_array_set_size(unspread, 0);
    }
}

static void set_fingerprint(VvCursor *cursor, VvValidation validation, VvValue *value) {
    const VvFingerprinter *fingerprinter = cursor->part->fingerprinter;
    value->is_null = true;
    if (fingerprinter == NULL || (!cursor->wants_fingerprints && cursor->part->draft == NULL)) {
        return;
    }
    cursor->fingerprint =
        validation.problem != NULL || validation.needs_other_rows
            ? VV_FINGERPRINT_UNKNOWN
            : vv_fingerprint_row(fingerprinter, &cursor->record, cursor->values, cursor->scratch);
    value->is_null = !vv_fingerprint_is_known(cursor->fingerprint);
    value->bytes = (VvSlice){(const char *)&cursor->fingerprint, sizeof cursor->fingerprint};
    if (cursor->part->draft != NULL) {
        spread_fingerprint(cursor, cursor->part->draft);
    }
}

static const VvValue *next_row(VvCursor *cursor, VarveError *error) {
    const VvLayout *layout = cursor->layout;
    /* Formats fill only what they use. */
    cursor->record =
        (VvRecord){.cells = cursor->record.cells, .converters = cursor->part->converters};
    if (!to_read(cursor->part)->format->next(cursor->batch, &cursor->record, error)) {
        return NULL;
    }
    cursor->place = cursor->record.place != 0 ? cursor->record.place : cursor->place;
    VvValidation validation;
    if (!vv_validate(layout, cursor->part, &cursor->record, cursor->arena, cursor->values,
                     &validation, error)) {
        return NULL;
    }
    const char *problem = validation.problem;
    cursor->ready--;
    VvValue *bookkeeping = cursor->values + layout->slot_count;
    bookkeeping[VV_PART].integer = cursor->part - layout->parts;
    bookkeeping[VV_LINE].integer = cursor->record.line;
    bookkeeping[VV_PLACE].integer = cursor->place++;
    bookkeeping[VV_PROBLEM].is_null = bookkeeping[VV_RECORD].is_null = problem == NULL;
    if (problem != NULL) {
        bookkeeping[VV_PROBLEM].bytes = (VvSlice){problem, strlen(problem)};
        bookkeeping[VV_RECORD].bytes = raw_text(&cursor->record, cursor->arena);
    }
    set_fingerprint(cursor, validation, &bookkeeping[VV_FINGERPRINT]);
    return cursor->values;
}

static int64_t place(const VvCursor *cursor) {
    return cursor->place;
}

const VvRowMaker vv_delivery_rows = {describe_column, guess_rows, most_threads, new_scan,
                                     free_scan,       new_cursor, free_cursor,  fill,
                                     next_row,        place};
