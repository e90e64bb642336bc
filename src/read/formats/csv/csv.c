#include "read/formats/csv/csv.h"

typedef struct {
    const VvCsvFile *file;
    VvCsvSplitter splitter;
    VvPassFindings found;
} CsvPass;

typedef struct {
    const VvCsvFile *file;
    VvBlock own;
    const VvBlock *block; /* that one, or one that it was given */
    char *spare;
    size_t spare_bytes;
    size_t next_span;
} CsvBatch;

static bool probe(const VvSource *source, VvSlice first_bytes) {
    (void)source;
    return !vv_is_binary(first_bytes);
}

static void close_file(void *file) {
    g_ptr_array_unref(((VvCsvFile *)file)->heading);
    g_free(file);
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    VvCsvFile *file = g_new0(VvCsvFile, 1);
    if (!vv_csv_open(file, source, expected, header, error)) {
        close_file(file);
        return NULL;
    }
    return file;
}

static void *pass_new(void *data) {
    const VvCsvFile *file = data;
    const CsvPass pass = {file, file->body, file->found};
    return g_memdup2(&pass, sizeof pass);
}

static void *batch_new(void *file) {
    CsvBatch *batch = g_new0(CsvBatch, 1);
    batch->file = file;
    return batch;
}

static void batch_free(void *data) {
    CsvBatch *batch = data;
    vv_block_clear(&batch->own);
    g_free(batch->spare);
    g_free(batch);
}

/* A block that has only repeats of the header is not the end. */
static VvOk split_records(CsvPass *pass, VvBlock *block, VarveError *error) {
    const VvCsvFile *file = pass->file;
    do {
        if (!vv_csv_split(&pass->splitter, block, SIZE_MAX, error)) {
            return false;
        }
        const VvPassFindings found = vv_csv_screen(file, block);
        vv_csv_add_findings(&pass->found, &found, 0);
    } while (block->span_count == 0 && pass->splitter.offset < file->text.size);
    return pass->splitter.offset < file->text.size || vv_csv_end_pass(file, &pass->found, error);
}

static void give(void *data, const VvBlock *block) {
    CsvBatch *batch = data;
    if (batch->spare_bytes < block->capacity) {
        g_free(batch->spare);
        batch->spare = g_malloc(batch->spare_bytes = block->capacity);
    }
    batch->block = block;
    batch->next_span = 0;
}

static VvOk take(void *pass_data, void *data, VvBatchSize *size, VarveError *error) {
    CsvPass *pass = pass_data;
    CsvBatch *batch = data;
    if (!split_records(pass, &batch->own, error)) {
        return false;
    }
    give(batch, &batch->own);
    *size = (VvBatchSize){.records = batch->own.span_count, .bytes_done = pass->splitter.offset};
    return true;
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    CsvBatch *batch = data;
    const VvCsvFile *file = batch->file;
    if (batch->next_span == 0 && !file->text.is_utf8 &&
        !vv_csv_block_check_text(batch->block, file->body.source, error)) {
        return false;
    }
    vv_csv_read_fields(batch->block, &batch->block->spans[batch->next_span++], &file->body.dialect,
                       batch->spare, file->width, record);
    /* Only the header's own padding may go: one cell more can mean that the others have shifted. */
    if (record->count > file->width && record->count <= file->width + file->padding) {
        vv_csv_drop_empty_cells(record, &file->body.dialect, file->width);
    }
    record->bytes = record->raw;
    return true;
}

const VvFormat vv_csv_format = {
    .probe = probe,
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = g_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
    .as_bytes = &(const VvByteFormat){vv_csv_describe, vv_csv_read_blocks, give},
};
