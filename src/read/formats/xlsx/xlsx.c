#include "read/formats/xlsx/xlsx.h"

#include "read/formats/xlsx/sheet.h"

enum { EXACT_DOUBLE_DIGITS = 15, BATCH_BYTES = 256 * 1024 };

/* The table in a sheet. */
typedef struct {
    VvRowCursor body; /* the rows below the header */
    size_t width;
    int field_of[VV_SHEET_COLUMNS]; /* -1 for a column without a name */
} Table;

/* Which columns the first rows use, less those that hold only titles. */
static bool *used_columns(VvRowCursor rows) {
    bool *is_used = g_new0(bool, VV_SHEET_COLUMNS);
    VvSheetRow row;
    VvRowCursor cells;
    for (int i = 0; i < VV_TITLE_SAMPLE_ROWS && vv_next_row(&rows, &row, &cells); i++) {
        for (VvSheetCell cell; row.cell_count > 1 && vv_next_cell(&cells, &cell);) {
            is_used[cell.column] = true;
        }
    }
    return is_used;
}

/* Empty columns are margins, not gaps in the row. */
static VvRowShape shape_of(VvRowCursor cells, const bool *is_used, GHashTable *known_names) {
    g_autoptr(GArray) texts = g_array_new(FALSE, TRUE, sizeof(VvSlice));
    guint column = 0;
    for (VvSheetCell cell; vv_next_cell(&cells, &cell); column++) {
        for (; column < cell.column; column++) {
            g_array_set_size(texts, texts->len + is_used[column]);
        }
        g_array_append_val(texts, cell.text);
    }
    return vv_row_shape((const VvSlice *)texts->data, texts->len, known_names);
}

static size_t count_titles(VvRowCursor rows, GHashTable *known_names) {
    g_autofree bool *is_used = used_columns(rows);
    VvRowShape shapes[VV_TITLE_SAMPLE_ROWS];
    size_t count = 0;
    VvSheetRow row;
    VvRowCursor cells;
    for (uint32_t above = 0; count < VV_TITLE_SAMPLE_ROWS && vv_next_row(&rows, &row, &cells);
         above = row.number) {
        shapes[count] = shape_of(cells, is_used, known_names);
        shapes[count++].follows_blank = row.number > above + 1;
    }
    return vv_title_rows(shapes, count);
}

static VvOk read_names(Table *table, VvRowCursor cells, const VvSource *source, VvHeader *header,
                       VarveError *error) {
    memset(table->field_of, -1, sizeof table->field_of);
    for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
        const char *fault = vv_cell_fault(cell.kind);
        if (fault != NULL) {
            vv_fail(error, VARVE_REFUSED, "%s, line %" G_GINT64_FORMAT ": a name in the header %s",
                    source->name, header->line, fault);
            return vv_hint(error, "type the column's name into the cell");
        }
        if (vv_slice_strip(cell.text).text != NULL) {
            table->field_of[cell.column] = (int)table->width++;
            vv_header_add(header, cell.text);
        }
    }
    return vv_check_column_count(source, table->width, error);
}

static bool refuse_unnamed(const VvSource *source, const VvHeader *header, guint column,
                           VarveError *error) {
    g_autoptr(GString) letters = g_string_new(NULL);
    for (guint rest = column + 1; rest > 0; rest = (rest - 1) / 26) {
        g_string_prepend_c(letters, (char)('A' + (rest - 1) % 26));
    }
    vv_fail(error, VARVE_REFUSED,
            "%s, line %" G_GINT64_FORMAT ": column %s has values, but no name in the header",
            source->name, header->line, letters->str);
    return vv_hint(error, "name or clear the column, or pass --skip-rows if the header is lower");
}

typedef struct {
    guint kinds; /* a bit for each VvCellKind */
    bool has_long_integer;
} Tally;

static bool has_only(Tally tally, VvCellKind one, VvCellKind other) {
    return (tally.kinds & ~(1U << one | 1U << other)) == 0;
}

/* Fractions are doubles, as in the sheet: the scale of a decimal would refuse the first later
 * delivery that has one digit more. */
static VarveType type_of(Tally tally) {
    if (has_only(tally, VV_CELL_INTEGER, VV_CELL_INTEGER)) {
        return VARVE_INTEGER;
    }
    if (has_only(tally, VV_CELL_INTEGER, VV_CELL_DOUBLE) && !tally.has_long_integer) {
        return VARVE_DOUBLE;
    }
    if (has_only(tally, VV_CELL_BOOLEAN, VV_CELL_BOOLEAN)) {
        return VARVE_BOOLEAN;
    }
    if (has_only(tally, VV_CELL_DATE, VV_CELL_DATE)) {
        return VARVE_DATE;
    }
    return has_only(tally, VV_CELL_DATE, VV_CELL_TIMESTAMP) ? VARVE_TIMESTAMP : VARVE_TEXT;
}

static Tally *tally_columns(VvRowCursor rows) {
    Tally *tallies = g_new0(Tally, VV_SHEET_COLUMNS);
    VvSheetRow row;
    for (VvRowCursor cells; vv_next_row(&rows, &row, &cells);) {
        for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
            Tally *tally = &tallies[cell.column];
            bool is_blank = cell.kind == VV_CELL_TEXT && vv_slice_strip(cell.text).text == NULL;
            tally->kinds |= cell.kind < VV_CELL_ERROR && !is_blank ? 1U << cell.kind : 0;
            tally->has_long_integer |=
                cell.kind == VV_CELL_INTEGER &&
                cell.text.length - (cell.text.text[0] == '-') > EXACT_DOUBLE_DIGITS;
        }
    }
    return tallies;
}

/* Values to the right of the last name only make their own rows too wide. */
static VvOk settle_types(const Table *table, const VvSource *source, VvHeader *header,
                         VarveError *error) {
    g_autofree Tally *tallies = tally_columns(table->body);
    for (guint column = 0, field = 0; field < table->width; column++) {
        if (table->field_of[column] >= 0) {
            VvField *named = &g_array_index(header->fields, VvField, field++);
            named->has_type = tallies[column].kinds != 0;
            named->type = (VvType){.kind = named->has_type ? type_of(tallies[column]) : VARVE_TEXT};
        } else if (tallies[column].kinds != 0) {
            return refuse_unnamed(source, header, column, error);
        }
    }
    return true;
}

/* Finds the header row, the columns and their types. `table->body` starts as all rows. */
static VvOk find_table(Table *table, const VvSource *source, VvOptions options, VvHeader *header,
                       VarveError *error) {
    int64_t skipped = -1;
    if (!vv_option_parse(options, VV_OPT_SKIP_ROWS, &skipped, error)) {
        return false;
    }
    header->title_rows = skipped < 0 ? count_titles(table->body, header->known_names) : 0;
    VvSheetRow row;
    VvRowCursor cells;
    for (size_t i = 0; vv_next_row(&table->body, &row, &cells); i++) {
        if (i >= header->title_rows && row.number > skipped) {
            header->line = row.number;
            return read_names(table, cells, source, header, error) &&
                   settle_types(table, source, header, error);
        }
    }
    vv_fail(error, VARVE_REFUSED, "%s is empty: the sheet has not even a header", source->name);
    return vv_hint(error, "check the export, --sheet and --skip-rows");
}

static const char ZIP_MAGIC[] = "PK\3\4";

typedef struct {
    const VvSource *source;
    VvWorkbook *book;
    VvMapped rows;
    Table table;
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

static VvOk read_sheet(XlsxFile *file, VvOptions options, VvHeader *header, VarveError *error) {
    file->book = vv_workbook_open(file->source, error);
    if (file->book == NULL) {
        return false;
    }
    const VvSheet *sheet =
        vv_sheet_choose(file->book, vv_option_text(options, VV_OPT_SHEET), error);
    if (sheet == NULL || !vv_sheet_read(file->book, sheet, &file->rows, error)) {
        return false;
    }
    const char *bytes = file->rows.bytes != NULL ? file->rows.bytes : "";
    file->table.body = (VvRowCursor){bytes, bytes + file->rows.length, &file->book->strings};
    return find_table(&file->table, file->source, options, header, error);
}

static void close_file(void *data) {
    XlsxFile *file = data;
    vv_mapped_clear(&file->rows);
    g_clear_pointer(&file->book, vv_workbook_close);
    g_free(file);
}

static void *open_file(const VvSource *source, VvOptions options, VvHeader *header,
                       VarveError *error) {
    XlsxFile *file = g_new0(XlsxFile, 1);
    file->source = source;
    if (!read_sheet(file, options, header, error)) {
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
    for (size_t bytes = 0; bytes < BATCH_BYTES && vv_next_row(rows, &row, &cells);) {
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
    const Table *table = &batch->file->table;
    VvSheetRow row = {0};
    VvRowCursor cells = {0};
    vv_next_row(&batch->rows, &row, &cells);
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
