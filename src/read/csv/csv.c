#include "read/csv/csv.h"

#include <string.h>

#include "read/csv/fields.h"

enum { HEADER_BLOCK_BYTES = 16 * 1024 };

typedef struct {
    VvCsvSplitter body; /* stands after the header */
    size_t width;
} CsvFile;

typedef struct {
    const CsvFile *file;
    VvCsvBlock block;
    char *spare;
    size_t next_span;
} CsvBatch;

/* Compressed files, workbooks and UTF-16 all show a NUL byte early. In text, one that comes after
 * the first line is reported with its line instead. */
static bool probe(const VvSource *source, VvSlice first_bytes) {
    (void)source;
    const char *line_end = memchr(first_bytes.text, '\n', first_bytes.length);
    size_t length = line_end != NULL ? (size_t)(line_end - first_bytes.text) : first_bytes.length;
    return memchr(first_bytes.text, '\0', length) == NULL;
}

static bool read_edges(VvCsvSplitter *splitter, VvHeader *header, VarveError *error) {
    const VvSource *source = splitter->source;
    char first[3] = {0};
    char last = '\0';
    if (!vv_source_read(source, 0, first, MIN(sizeof first, (size_t)source->size), error) ||
        !vv_source_read(source, source->size - 1, &last, 1, error)) {
        return false;
    }
    bool has_byte_order_mark = memcmp(first, "\xEF\xBB\xBF", sizeof first) == 0;
    splitter->offset = has_byte_order_mark ? (int64_t)sizeof first : 0;
    header->lacks_line_end = last != '\n' && last != '\r';
    return true;
}

static bool read_header(VvCsvSplitter *splitter, VvHeader *header, VarveError *error) {
    const VvSource *source = splitter->source;
    g_auto(VvCsvBlock) block = {0};
    if (!vv_csv_split(splitter, &block, 1, error) ||
        !vv_csv_block_check_text(&block, source, error)) {
        return false;
    }
    if (block.span_count == 0) {
        vv_fail(error, VARVE_REFUSED, "%s is empty: it has only blank lines", source->name);
        return vv_hint(error, "check the export; an extract without rows still needs its header");
    }
    g_autofree char *spare = g_malloc(block.length);
    g_autofree VvSlice *cells = g_new(VvSlice, VV_MAX_COLUMNS);
    VvRecord record = {.cells = cells};
    vv_csv_read_fields(&block, block.spans, splitter->dialect, spare, VV_MAX_COLUMNS, &record);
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
    return true;
}

static void *open_file(const VvSource *source, VvOptions options, VvHeader *header,
                       VarveError *error) {
    CsvFile file = {.body = {.source = source, .block_bytes = HEADER_BLOCK_BYTES, .line = 1}};
    if (!vv_csv_dialect_choose(options, &file.body.dialect, error) ||
        !read_edges(&file.body, header, error) || !read_header(&file.body, header, error)) {
        return NULL;
    }
    file.body.block_bytes = VV_CSV_BLOCK_BYTES;
    file.width = header->fields->len;
    return g_memdup2(&file, sizeof file);
}

static void *pass_new(void *file) {
    return g_memdup2(&((CsvFile *)file)->body, sizeof(VvCsvSplitter));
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

static bool take(void *pass, void *data, VvBatchSize *size, VarveError *error) {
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

static bool next(void *data, VvRecord *record, VarveError *error) {
    CsvBatch *batch = data;
    const CsvFile *file = batch->file;
    if (batch->next_span == 0 &&
        !vv_csv_block_check_text(&batch->block, file->body.source, error)) {
        return false;
    }
    vv_csv_read_fields(&batch->block, &batch->block.spans[batch->next_span++], file->body.dialect,
                       batch->spare, file->width, record);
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
