#include "read/csv/sample.h"

#include "read/csv/fields.h"
#include "read/title.h"

/* A sample ends after SAMPLE_BYTES, or within a record that passes MOST_BYTES. */
enum { SAMPLE_BYTES = 256 * 1024, MOST_BYTES = 8 * 1024 * 1024 };

typedef struct {
    size_t count;
    VvRowShape shapes[VV_TITLE_SAMPLE_ROWS];
    size_t widths[VV_TITLE_SAMPLE_ROWS];
    int64_t lines[VV_TITLE_SAMPLE_ROWS];
    bool is_damaged[VV_TITLE_SAMPLE_ROWS];
} Rows;

static void add_rows(Rows *rows, const VvCsvBlock *block, VvCsvDialect dialect,
                     GHashTable *known_names) {
    g_autofree char *spare = g_malloc(block->length);
    g_autofree VvSlice *cells = g_new(VvSlice, VV_MAX_COLUMNS);
    for (size_t i = 0; i < block->span_count; i++) {
        VvRecord record = {.cells = cells};
        vv_csv_read_fields(block, &block->spans[i], dialect, spare, VV_MAX_COLUMNS, &record);
        size_t row = rows->count++;
        rows->shapes[row] = vv_row_shape(cells, MIN(record.count, VV_MAX_COLUMNS), known_names);
        rows->shapes[row].follows_blank = block->spans[i].follows_blank;
        rows->widths[row] = record.count;
        rows->lines[row] = record.line;
        rows->is_damaged[row] = record.damage != NULL;
    }
}

static void read_rows(VvCsvSplitter splitter, GHashTable *known_names, Rows *rows) {
    VvSource start_of_file = *splitter.source;
    start_of_file.size = MIN(start_of_file.size, splitter.offset + MOST_BYTES);
    splitter.source = &start_of_file;
    int64_t end = splitter.offset + SAMPLE_BYTES;
    g_auto(VvCsvBlock) block = {0};
    VarveError ignored = {0};
    while (rows->count < VV_TITLE_SAMPLE_ROWS && splitter.offset < end &&
           vv_csv_split(&splitter, &block, VV_TITLE_SAMPLE_ROWS - rows->count, &ignored) &&
           block.span_count > 0) {
        add_rows(rows, &block, splitter.dialect, known_names);
    }
}

/* "name" above "Smith, Ann" and "Jones, Bo" has the shape of a title too, so more must speak for
 * one: names, padding, a blank line, or numbers that start only below the header. */
static bool is_title_proven(const Rows *rows, size_t header) {
    size_t with_numbers = 0;
    for (size_t i = header + 1; i < rows->count; i++) {
        with_numbers += rows->shapes[i].numbers > 0;
    }
    return rows->shapes[header].known > 0 || rows->widths[0] > 1 ||
           rows->shapes[header].follows_blank || 2 * with_numbers > rows->count - header - 1;
}

static bool splits_evenly_below_first(const Rows *rows) {
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->widths[i] == 1 || rows->widths[i] != rows->widths[1]) {
            return false;
        }
    }
    return rows->count > 1;
}

VvCsvSample vv_csv_sample(const VvCsvSplitter *start, char separator,
                          const VvCsvSampling *sampling) {
    VvCsvSplitter splitter = *start;
    splitter.dialect.separator = separator;
    Rows rows = {0};
    read_rows(splitter, sampling->known_names, &rows);
    size_t header = sampling->finds_titles ? vv_title_rows(rows.shapes, rows.count) : 0;
    bool is_doubtful =
        header > 0 && !sampling->is_separator_certain && !is_title_proven(&rows, header);
    header = is_doubtful ? 0 : header;
    VvCsvSample sample = {
        .separator = separator,
        .title_rows = header,
        .header_line = rows.lines[header],
        .width = rows.widths[header],
        .known = rows.shapes[header].known,
        .may_have_title =
            is_doubtful || (sampling->finds_titles && splits_evenly_below_first(&rows)),
    };
    for (size_t i = header; i < rows.count; i++) {
        sample.misfits += rows.is_damaged[i] || rows.widths[i] != sample.width;
    }
    return sample;
}
