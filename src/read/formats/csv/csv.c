#include "read/formats/csv/csv.h"

#include <string.h>

#include "read/formats/csv/detect.h"

enum { HEADER_BLOCK_BYTES = 16 * 1024 };

typedef struct {
    const VvCsvFile *file;
    VvCsvBlock block;
    char *spare;
    size_t next_span;
} CsvBatch;

static bool probe(const VvSource *source, VvSlice first_bytes) {
    (void)source;
    return !vv_is_binary(first_bytes);
}

/* Leaves out the byte order mark, and the Ctrl-Z with which DOS programs end a file. */
static VvOk read_edges(VvCsvFile *file, VvHeader *header, VarveError *error) {
    VvSource *text = &file->text;
    char first[3] = {0};
    char last[2] = {0};
    int64_t last_count = MIN(text->size, 2);
    if (!vv_source_read(text, 0, first, MIN(sizeof first, (size_t)text->size), error) ||
        !vv_source_read(text, text->size - last_count, last + 2 - last_count, (size_t)last_count,
                        error)) {
        return false;
    }
    bool has_byte_order_mark = memcmp(first, "\xEF\xBB\xBF", sizeof first) == 0;
    file->body.offset = has_byte_order_mark ? (int64_t)sizeof first : 0;
    bool has_end_mark = last[1] == '\x1A';
    text->size -= has_end_mark;
    header->lacks_line_end = last[!has_end_mark] != '\n' && last[!has_end_mark] != '\r';
    return true;
}

static void drop_unnamed_tail(VvCsvFile *file, GArray *fields) {
    while (fields->len > 1 && g_array_index(fields, VvField, fields->len - 1).name[0] == '\0') {
        g_array_remove_index(fields, fields->len - 1);
        file->padding++;
    }
}

static VvOk read_header(VvCsvFile *file, VvHeader *header, VarveError *error) {
    VvCsvSplitter *splitter = &file->body;
    const VvSource *source = splitter->source;
    g_auto(VvCsvBlock) block = {0};
    if (!vv_csv_split(splitter, &block, 1, error) ||
        !vv_csv_block_check_text(&block, source, error)) {
        return false;
    }
    if (block.span_count == 0) {
        vv_fail(error, VARVE_REFUSED, "%s is empty: it has only blank or skipped lines",
                source->name);
        return vv_hint(error, "check the export; an extract without rows still needs its header");
    }
    g_autofree char *spare = g_malloc(block.length);
    g_autofree VvSlice *cells = g_new(VvSlice, VV_MAX_COLUMNS);
    VvRecord record = {.cells = cells};
    vv_csv_read_fields(&block, block.spans, splitter->dialect, spare, VV_MAX_COLUMNS, &record);
    file->padding = vv_csv_drop_empty_cells(&record, splitter->dialect, 1);
    if (!vv_check_column_count(source, record.count, error)) {
        return false;
    }
    if (record.damage != NULL) {
        vv_fail(error, VARVE_REFUSED, "%s, line %" G_GINT64_FORMAT ": name %zu of the header %s",
                source->name, record.line, record.damaged_cell + 1, record.damage);
        return vv_hint(error, "pass --separator if the columns are separated by something else");
    }
    header->line = record.line;
    for (size_t i = 0; i < record.count; i++) {
        vv_header_add(header, cells[i]);
    }
    drop_unnamed_tail(file, header->fields);
    return true;
}

static void *open_file(const VvSource *source, VvOptions options, VvHeader *header,
                       VarveError *error) {
    g_autofree VvCsvFile *file = g_new0(VvCsvFile, 1);
    file->text = *source;
    file->body =
        (VvCsvSplitter){.source = &file->text, .block_bytes = HEADER_BLOCK_BYTES, .line = 1};
    if (!read_edges(file, header, error) || !vv_csv_detect(&file->body, options, header, error) ||
        !read_header(file, header, error)) {
        return NULL;
    }
    file->body.block_bytes = VV_CSV_BLOCK_BYTES;
    file->width = header->fields->len;
    header->separator = file->body.dialect.separator;
    return g_steal_pointer(&file);
}

static void *pass_new(void *file) {
    return g_memdup2(&((VvCsvFile *)file)->body, sizeof(VvCsvSplitter));
}

static void *batch_new(void *file) {
    CsvBatch *batch = g_new0(CsvBatch, 1);
    batch->file = file;
    return batch;
}

static void batch_free(void *data) {
    CsvBatch *batch = data;
    vv_csv_block_clear(&batch->block);
    g_free(batch->spare);
    g_free(batch);
}

static VvOk take(void *pass, void *data, VvBatchSize *size, VarveError *error) {
    VvCsvSplitter *splitter = pass;
    CsvBatch *batch = data;
    size_t old_capacity = batch->block.capacity;
    if (!vv_csv_split(splitter, &batch->block, SIZE_MAX, error)) {
        return false;
    }
    if (batch->block.capacity != old_capacity) {
        g_free(batch->spare);
        batch->spare = g_malloc(batch->block.capacity);
    }
    batch->next_span = 0;
    *size = (VvBatchSize){.records = batch->block.span_count, .bytes_done = splitter->offset};
    return true;
}

void vv_csv_read_record(const VvCsvFile *file, const VvCsvBlock *block, const VvCsvSpan *span,
                        char *spare, VvRecord *record) {
    vv_csv_read_fields(block, span, file->body.dialect, spare, file->width, record);
    /* Only the header's own padding may go: one cell more can mean that the others have shifted. */
    if (record->count > file->width && record->count <= file->width + file->padding) {
        vv_csv_drop_empty_cells(record, file->body.dialect, file->width);
    }
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    CsvBatch *batch = data;
    const VvCsvFile *file = batch->file;
    if (batch->next_span == 0 && !file->text.is_utf8 &&
        !vv_csv_block_check_text(&batch->block, file->body.source, error)) {
        return false;
    }
    vv_csv_read_record(file, &batch->block, &batch->block.spans[batch->next_span++], batch->spare,
                       record);
    return true;
}

const VvFormat vv_csv_format = {
    .probe = probe,
    .open = open_file,
    .close = g_free,
    .pass_new = pass_new,
    .pass_free = g_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
};
