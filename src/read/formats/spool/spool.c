#include "read/formats/spool/spool.h"

#include <string.h>

#include "source/database/database.h"

typedef struct {
    const VvSource *source;
    size_t columns; /* with that of the events */
    bool has_events;
    bool is_native[VV_MAX_COLUMNS]; /* a wide number is text, but never ambiguous */
    int64_t first_rows;             /* the offset of the block after the header */
} File;

typedef struct {
    const File *file;
    int64_t offset;
} Pass;

typedef struct {
    const File *file;
    VvBlock own;
    const VvBlock *block; /* that one, or one that it was given */
    size_t next_span;
    /* For events. */
    VvSlice cells[VV_MAX_COLUMNS];
    bool is_unchanged[VV_MAX_COLUMNS];
} Batch;

static bool probe(const VvSource *source, G_GNUC_UNUSED VvSlice first_bytes) {
    return source->is_query_result;
}

static VvOk read_block(const VvSource *source, int64_t *offset, VvBlock *block, VvSpoolBlock *head,
                       VarveError *error) {
    if (!vv_source_read(source, *offset, (char *)head, sizeof *head, error)) {
        return false;
    }
    int64_t start = *offset + (int64_t)sizeof *head;
    *offset = start + head->bytes;
    vv_block_reset(block, head->bytes);
    block->length = head->bytes;
    return vv_source_read(source, start, block->bytes, head->bytes, error);
}

static void *open_spool(const VvSource *source, G_GNUC_UNUSED const VvExpected *expected,
                        VvHeader *header, VarveError *error) {
    File file = {.source = source};
    g_auto(VvBlock) block = {0};
    VvSpoolBlock head;
    if (!read_block(source, &file.first_rows, &block, &head, error) ||
        !vv_check_column_count(source, head.records, error)) {
        return NULL;
    }
    file.columns = head.records;
    const char *next = block.bytes;
    for (size_t i = 0; i < file.columns; i++) {
        VvSpoolField stored;
        memcpy(&stored, next, sizeof stored);
        next += sizeof stored;
        file.has_events = stored.kind == VV_SPOOL_EVENT;
        if (file.has_events) {
            break;
        }
        VvField *field = vv_header_add(header, (VvSlice){next, (size_t)stored.name_length});
        field->has_type = stored.has_type != 0;
        file.is_native[i] = field->has_type && stored.kind == VARVE_TEXT;
        field->type = (VvType){(VarveType)stored.kind, stored.precision, stored.scale};
        next += stored.name_length;
    }
    header->line = 1;
    header->has_empty_text = true;
    return g_memdup2(&file, sizeof file);
}

static void *pass_new(void *file) {
    Pass pass = {file, ((const File *)file)->first_rows};
    return g_memdup2(&pass, sizeof pass);
}

static void *batch_new(void *file) {
    return g_memdup2(&(Batch){.file = file}, sizeof(Batch));
}

static void batch_free(void *batch) {
    vv_block_clear(&((Batch *)batch)->own);
    g_free(batch);
}

static uint32_t cell_length(const char *record, size_t column) {
    uint32_t length = 0;
    memcpy(&length, record + column * sizeof length, sizeof length);
    return length;
}

static void find_spans(VvBlock *block, VvSpoolBlock head, size_t columns) {
    for (uint32_t start = 0, i = 0; i < head.records; i++) {
        uint32_t bytes = (uint32_t)(columns * (sizeof(uint32_t) + 1));
        for (size_t column = 0; column < columns; column++) {
            const uint32_t length = cell_length(block->bytes + start, column);
            bytes += length != VV_SPOOL_NULL ? length : 0;
        }
        *vv_block_add_span(block) =
            (VvRecordSpan){.start = start, .length = bytes - 1, .line = head.first_line + i};
        start += bytes;
    }
}

static VvOk read_records(Pass *pass, VvBlock *block, VarveError *error) {
    const VvSource *source = pass->file->source;
    VvSpoolBlock head = {0};
    vv_block_reset(block, 0);
    if (pass->offset < source->size && !read_block(source, &pass->offset, block, &head, error)) {
        return false;
    }
    find_spans(block, head, pass->file->columns);
    return true;
}

static void give(void *data, const VvBlock *block) {
    Batch *batch = data;
    batch->block = block;
    batch->next_span = 0;
}

static VvOk take(void *pass, void *data, VvBatchSize *size, VarveError *error) {
    Batch *batch = data;
    const bool is_read = read_records(pass, &batch->own, error);
    give(batch, &batch->own);
    *size = (VvBatchSize){batch->own.span_count, ((const Pass *)pass)->offset};
    return is_read;
}

static void unpack(const VvBlock *block, const VvRecordSpan *span, size_t columns,
                   VvRecord *record) {
    const VvSlice bytes = vv_span_bytes(block, span);
    const char *first = bytes.text + columns * sizeof(uint32_t);
    const char *text = first;
    for (size_t i = 0; i < columns; i++) {
        const uint32_t length = cell_length(bytes.text, i);
        record->cells[i] = length == VV_SPOOL_NULL ? (VvSlice){0} : (VvSlice){text, length};
        text += record->cells[i].length + 1;
    }
    *record = (VvRecord){.cells = record->cells,
                         .count = columns,
                         .line = span->line,
                         .raw = {first, (size_t)(text - first) - 1},
                         .bytes = bytes};
}

static VvOk next(void *data, VvRecord *record, G_GNUC_UNUSED VarveError *error) {
    Batch *batch = data;
    const File *file = batch->file;
    VvSlice *cells = record->cells;
    record->cells = file->has_events ? batch->cells : cells;
    unpack(batch->block, &batch->block->spans[batch->next_span++], file->columns, record);
    record->is_native = file->is_native;
    if (file->has_events) {
        VvSlice event = batch->cells[--record->count];
        record->raw.length -= event.length + 1;
        record->event = vv_event_take(&event, record->count, batch->is_unchanged);
        record->cells = memcpy(cells, batch->cells, record->count * sizeof *cells);
    }
    return true;
}

static void describe(const void *data, const int *fields, size_t count, GString *terms) {
    const File *file = data;
    g_string_append_printf(terms, "spool %zu ", file->columns);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(terms, "%d %d ", fields[i],
                               (size_t)fields[i] < file->columns && file->is_native[fields[i]]);
    }
}

static bool fill_block(void *data, VvBlock *block, VvBlockPlace *place) {
    Pass *pass = data;
    VarveError for_the_reading_to_find;
    const bool is_read = vv_may_continue(pass->file->source->monitor, &for_the_reading_to_find) &&
                         read_records(pass, block, &for_the_reading_to_find);
    place->bytes_done = pass->offset;
    return is_read;
}

static bool read_blocks(void *file, const VvBlockReader *reader) {
    g_autofree Pass *pass = pass_new(file);
    return vv_read_blocks_in_turn(reader, fill_block, pass);
}

const VvFormat vv_spool_format = {
    .probe = probe,
    .open = open_spool,
    .close = g_free,
    .pass_new = pass_new,
    .pass_free = g_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
    .as_bytes = &(const VvByteFormat){describe, read_blocks, give},
};
