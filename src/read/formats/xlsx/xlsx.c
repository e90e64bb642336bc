#include "read/formats/xlsx/xlsx.h"

#include "read/formats/xlsx/table.h"

enum { BATCH_BYTES = 256 * 1024 };

static const char ZIP_MAGIC[] = "PK\3\4";

typedef struct {
    const VvSource *source;
    VvWorkbook *book;
    VvMapped rows;
    VvSheetTable table;
} XlsxFile;

typedef struct {
    const XlsxFile *file;
    VvRowCursor rows;
    bool *is_native;
    const char **faults;
    GString *line;
    GStringChunk *lines;
} XlsxBatch;

static bool probe(G_GNUC_UNUSED const VvSource *source, VvSlice first_bytes) {
    return vv_starts_with(first_bytes, ZIP_MAGIC, strlen(ZIP_MAGIC));
}

static VvOk read_sheet(XlsxFile *file, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    file->book = vv_workbook_open(file->source, error);
    if (file->book == NULL) {
        return false;
    }
    const VvSheet *sheet = vv_sheet_choose(
        file->book, vv_option_text((VvOptions)expected->reading->options, VV_OPT_SHEET), error);
    g_autoptr(GArray) merges = g_array_new(FALSE, FALSE, sizeof(guint));
    if (sheet == NULL || !vv_sheet_read(file->book, sheet, &file->rows, merges, error)) {
        return false;
    }
    const char *bytes = file->rows.bytes != NULL ? file->rows.bytes : "";
    file->table.body = (VvRowCursor){bytes, bytes + file->rows.length, &file->book->strings};
    return vv_sheet_find_table(&file->table, merges, file->source, expected, header, error);
}

static void close_file(void *data) {
    XlsxFile *file = data;
    g_hash_table_unref(file->table.skipped);
    vv_mapped_clear(&file->rows);
    g_clear_pointer(&file->book, vv_workbook_close);
    g_free(file);
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    XlsxFile *file = g_new0(XlsxFile, 1);
    file->source = source;
    file->table.skipped = g_hash_table_new(NULL, NULL);
    if (!read_sheet(file, expected, header, error)) {
        close_file(file);
        return NULL;
    }
    return file;
}

static void *pass_new(void *file) {
    return g_memdup2(&((XlsxFile *)file)->table.body, sizeof(VvRowCursor));
}

static void *batch_new(void *file) {
    XlsxBatch *batch = g_new0(XlsxBatch, 1);
    batch->file = file;
    batch->is_native = g_new(bool, batch->file->table.width);
    batch->faults = g_new(const char *, batch->file->table.width);
    batch->line = g_string_new(NULL);
    batch->lines = g_string_chunk_new(BATCH_BYTES / 4);
    return batch;
}

static void batch_free(void *data) {
    XlsxBatch *batch = data;
    g_free(batch->is_native);
    g_free(batch->faults);
    g_string_free(batch->line, TRUE);
    g_string_chunk_free(batch->lines);
    g_free(batch);
}

static VvOk take(void *pass, void *data, VvBatchSize *size, G_GNUC_UNUSED VarveError *error) {
    VvRowCursor *rows = pass;
    XlsxBatch *batch = data;
    const XlsxFile *file = batch->file;
    g_string_chunk_clear(batch->lines);
    batch->rows = *rows;
    size->records = 0;
    VvSheetRow row;
    VvRowCursor cells;
    for (size_t bytes = 0;
         bytes < BATCH_BYTES && vv_next_record(&file->table, rows, &row, &cells);) {
        bytes += row.text_bytes + file->table.width;
        size->records++;
    }
    double share = (double)(rows->at - file->rows.bytes) / (double)file->rows.length;
    size->bytes_done = (int64_t)(share * (double)file->source->size);
    return true;
}

/* A row that is set aside is kept as a line of CSV. */
static void append_to_line(GString *line, VvSlice text) {
    bool needs_quotes = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.text[i];
        needs_quotes |= byte == ',' || byte == '"' || byte == '\n' || byte == '\r';
    }
    if (!needs_quotes) {
        g_string_append_len(line, text.text, (gssize)text.length);
        return;
    }
    g_string_append_c(line, '"');
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] == '"') {
            g_string_append_c(line, '"');
        }
        g_string_append_c(line, text.text[i]);
    }
    g_string_append_c(line, '"');
}

/* Appends the separators before the cell at `position`. */
static void advance_line(GString *line, size_t *separators, size_t position) {
    for (; *separators < position; ++*separators) {
        g_string_append_c(line, ',');
    }
}

static VvOk next(void *data, VvRecord *record, G_GNUC_UNUSED VarveError *error) {
    XlsxBatch *batch = data;
    const VvSheetTable *table = &batch->file->table;
    VvSheetRow row = {0};
    VvRowCursor cells = {0};
    vv_next_record(table, &batch->rows, &row, &cells);
    *record = (VvRecord){.cells = record->cells,
                         .is_native = batch->is_native,
                         .count = table->width,
                         .line = row.number};
    memset(record->cells, 0, table->width * sizeof(VvSlice));
    memset(batch->is_native, 0, table->width * sizeof(bool));
    memset(batch->faults, 0, table->width * sizeof(char *));
    g_string_truncate(batch->line, 0);
    size_t separators = 0;
    for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
        int field = table->field_of[cell.column];
        if (field >= 0) {
            record->cells[field] = cell.text;
            batch->is_native[field] = cell.kind != VV_CELL_TEXT && cell.kind != VV_CELL_BOOLEAN;
            if (cell.kind >= VV_CELL_ERROR) {
                batch->faults[field] = vv_cell_fault(cell.kind);
                record->faults = batch->faults;
            }
        } else if (vv_slice_strip(cell.text).text == NULL) {
            continue;
        }
        advance_line(batch->line, &separators, field >= 0 ? (size_t)field : record->count++);
        append_to_line(batch->line, cell.text);
    }
    advance_line(batch->line, &separators, record->count - 1);
    record->raw.length = batch->line->len;
    record->raw.text =
        g_string_chunk_insert_len(batch->lines, batch->line->str, (gssize)batch->line->len);
    return true;
}

const VvFormat vv_xlsx_format = {
    .probe = probe,
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = g_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
};
