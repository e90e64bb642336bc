#include "read/formats/spool/spool.h"

#include <string.h>

#include "source/database/database.h"

typedef struct {
    const VvSource *source;
    size_t columns;
    bool is_native[VV_MAX_COLUMNS]; /* a wide number is text, but never ambiguous */
    int64_t first_rows;             /* the offset of the block after the header */
} File;

typedef struct {
    const File *file;
    int64_t offset;
} Pass;

typedef struct {
    const File *file;
    GString *bytes;
    const char *next;
    int64_t line;
} Batch;

static bool probe(const VvSource *source, G_GNUC_UNUSED VvSlice first_bytes) {
    return source->is_query_result;
}

static VvOk read_block(const VvSource *source, int64_t *offset, GString *bytes, VvSpoolBlock *head,
                       VarveError *error) {
    if (!vv_source_read(source, *offset, (char *)head, sizeof *head, error)) {
        return false;
    }
    int64_t start = *offset + (int64_t)sizeof *head;
    *offset = start + head->bytes;
    g_string_set_size(bytes, head->bytes);
    return vv_source_read(source, start, bytes->str, head->bytes, error);
}

static void *open_spool(const VvSource *source, G_GNUC_UNUSED const VvExpected *expected,
                        VvHeader *header, VarveError *error) {
    File file = {.source = source};
    g_autoptr(GString) bytes = g_string_new("");
    VvSpoolBlock head;
    if (!read_block(source, &file.first_rows, bytes, &head, error) ||
        !vv_check_column_count(source, head.records, error)) {
        return NULL;
    }
    file.columns = head.records;
    const char *next = bytes->str;
    for (size_t i = 0; i < file.columns; i++) {
        VvSpoolField stored;
        memcpy(&stored, next, sizeof stored);
        next += sizeof stored;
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
    Batch batch = {.file = file, .bytes = g_string_new("")};
    return g_memdup2(&batch, sizeof batch);
}

static void batch_free(void *batch) {
    g_string_free(((Batch *)batch)->bytes, TRUE);
    g_free(batch);
}

static VvOk take(void *any_pass, void *any_batch, VvBatchSize *size, VarveError *error) {
    Pass *pass = any_pass;
    Batch *batch = any_batch;
    const VvSource *source = pass->file->source;
    VvSpoolBlock head = {0};
    if (pass->offset < source->size &&
        !read_block(source, &pass->offset, batch->bytes, &head, error)) {
        return false;
    }
    *size = (VvBatchSize){head.records, pass->offset};
    batch->next = batch->bytes->str;
    batch->line = head.first_line;
    return true;
}

static VvOk next(void *any_batch, VvRecord *record, G_GNUC_UNUSED VarveError *error) {
    Batch *batch = any_batch;
    size_t columns = batch->file->columns;
    const char *first = batch->next + columns * sizeof(uint32_t);
    const char *text = first;
    for (size_t i = 0; i < columns; i++) {
        uint32_t length = 0;
        memcpy(&length, batch->next + i * sizeof length, sizeof length);
        record->cells[i] = length == VV_SPOOL_NULL ? (VvSlice){0} : (VvSlice){text, length};
        text += record->cells[i].length + 1;
    }
    *record = (VvRecord){.cells = record->cells,
                         .is_native = batch->file->is_native,
                         .count = columns,
                         .line = batch->line++,
                         .raw = {first, (size_t)(text - first) - 1}};
    batch->next = text;
    return true;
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
};
