/* Finds the table in a text file: its header, its names, and where its records start and end. */
#include <inttypes.h>

#include "base/text.h"
#include "read/formats/csv/csv.h"
#include "read/formats/csv/detect.h"
#include "read/formats/footer.h"

enum { HEADER_BLOCK_BYTES = 16 * 1024 };

/* One record that is read by itself. Ready when zeroed. */
typedef struct {
    VvBlock block;
    char *spare;
    VvRecord record; /* has no cells at the end of the file */
} Single;

static void clear_single(Single *single) {
    vv_block_clear(&single->block);
    g_free(single->spare);
    g_free(single->record.cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Single, clear_single)

static VvOk read_single(VvCsvSplitter *splitter, Single *single, VarveError *error) {
    clear_single(single);
    *single = (Single){.record.cells = g_new(VvSlice, VV_MAX_COLUMNS)};
    if (!vv_csv_split(splitter, &single->block, 1, error) ||
        !vv_csv_block_check_text(&single->block, splitter->source, error)) {
        return false;
    }
    if (single->block.span_count > 0) {
        single->spare = g_malloc(single->block.length);
        vv_csv_read_fields(&single->block, single->block.spans, &splitter->dialect, single->spare,
                           VV_MAX_COLUMNS, &single->record);
    }
    return true;
}

/* For a look ahead: a fault is left for the reading to report, and gives a record without cells. */
static VvCsvSplitter peek_single(VvCsvSplitter splitter, Single *single) {
    VarveError ignored;
    splitter.keeps_block_size = true;
    splitter.block_bytes = VV_CSV_BLOCK_BYTES / 4;
    vv_ignore(read_single(&splitter, single, &ignored));
    return splitter;
}

static VvRow row_of(const Single *single) {
    return (VvRow){single->record.cells, MIN(single->record.count, VV_MAX_COLUMNS),
                   single->record.line};
}

/* Leaves out the byte order mark, and the Ctrl-Z with which DOS programs end a file. */
static VvOk read_edges(VvCsvFile *file, VvHeader *header, VarveError *error) {
    VvSource *text = &file->text;
    char first[3] = {0};
    char last[2] = {'\n', '\n'};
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

static bool refuse_empty(const VvSource *source, const VvFileLayout *reading, VarveError *error) {
    if (reading->footer_lines > 0) {
        return vv_refuse_all_footer(source, error);
    }
    vv_fail(error, VARVE_REFUSED, "%s is empty: it has only blank or skipped lines", source->name);
    return vv_hint(error, "check the export; an extract without rows still needs its header");
}

static VvOk check_header_row(const VvCsvFile *file, const VvFileLayout *reading, VvRecord record,
                             VarveError *error) {
    const VvSource *source = &file->text;
    if (record.count == 0 && file->heading->len > 0) {
        vv_fail(error, VARVE_REFUSED, "%s ends within its header of %zu rows", source->name,
                reading->header_rows);
        return vv_hint(error, "check the export, and `header` (--header)");
    }
    if (record.count == 0) {
        return refuse_empty(source, reading, error);
    }
    vv_csv_drop_empty_cells(&record, &file->body.dialect, 1);
    if (!vv_check_column_count(source, record.count, error)) {
        return false;
    }
    if (reading->widths->len > 0 && record.count > reading->widths->len) {
        vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the header is longer than the widths",
                source->name, record.line);
        return vv_hint(error, "give `widths` (--widths) the width of every column");
    }
    if (record.damage != NULL) {
        vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": name %zu of the header %s",
                source->name, record.line, record.damaged_cell + 1, record.damage);
        return vv_hint(error, "pass --separator if the columns are separated by something else");
    }
    return true;
}

/* Passes a next line of only separators, such as a row of units that are left out. */
static bool pass_empty_row(VvCsvFile *file) {
    g_auto(Single) next = {0};
    peek_single(file->body, &next);
    const char *bytes = next.block.bytes;
    const size_t length = next.record.count > 0 ? strcspn(bytes, "\r\n") : 0;
    const bool is_empty_row = length > 0 && length < next.block.spans[0].start &&
                              memchr(bytes, file->body.dialect.separator, length) != NULL;
    if (is_empty_row) {
        file->body.offset +=
            (int64_t)length + (bytes[length] == '\r' && bytes[length + 1] == '\n' ? 2 : 1);
        file->body.line++;
    }
    return is_empty_row;
}

/* Leaves its last row in `top`, and in *cells the most that a row has. */
static VvOk read_heading(VvCsvFile *file, const VvFileLayout *reading, Single *top, size_t *cells,
                         VvHeader *header, VarveError *error) {
    for (size_t i = 0; i < reading->header_rows; i++) {
        if (i > 0 && pass_empty_row(file)) {
            vv_heading_add(file->heading, (VvRow){0});
            continue;
        }
        if (!read_single(&file->body, top, error) ||
            !check_header_row(file, reading, top->record, error)) {
            return false;
        }
        header->line = i == 0 ? top->record.line : header->line;
        *cells = MAX(*cells, top->record.count);
        vv_heading_add(file->heading, row_of(top));
    }
    return true;
}

/* A table whose columns are set off by runs of spaces has no separator to find. */
static void advise_on_one_column(const VvFileLayout *reading, VvHeader *header) {
    const char *name = g_array_index(header->fields, VvField, 0).name;
    if (header->fields->len == 1 && reading->widths->len == 0 && strstr(name, "  ") != NULL) {
        header->advice =
            "if the columns have fixed widths, list them in `widths` (--widths 5,20,8)";
    }
}

/* Columns without a name at the end are only padding, unless `names` reach them. */
static VvOk name_columns(VvCsvFile *file, const VvFileLayout *reading, size_t cells,
                         VvHeader *header, VarveError *error) {
    g_autoptr(GPtrArray) names = vv_heading_names(file->heading);
    const size_t wanted = MAX(reading->names->len, reading->widths->len);
    file->width = MAX(MAX(names->len, MIN(wanted, cells)), 1);
    file->padding = cells - MIN(cells, file->width);
    for (guint i = 0; i < file->width; i++) {
        const char *name = i < names->len ? names->pdata[i] : "";
        vv_header_add(header, (VvSlice){name, strlen(name)});
    }
    advise_on_one_column(reading, header);
    return vv_check_column_count(&file->text, file->width, error) &&
           vv_header_rename(header, &file->text, reading, error);
}

/* Without a header, the first record shows the padding. */
static size_t take_given_names(VvCsvFile *file, const VvFileLayout *reading, VvHeader *header) {
    g_auto(Single) first = {0};
    peek_single(file->body, &first);
    header->line = MAX(first.record.line, file->body.line);
    vv_heading_add_names(file->heading, reading->names);
    const size_t named = reading->names->len;
    return named + vv_csv_drop_empty_cells(&first.record, &file->body.dialect, named);
}

/* Moves the body past a rule, and leaves the first record below that in `first`. */
static void pass_rule(VvCsvFile *file, const VvFileLayout *reading, Single *first) {
    const VvCsvSplitter after = peek_single(file->body, first);
    if (file->width > 1 && reading->header_rows > 0 && first->record.count > 0 &&
        vv_heading_is_ruled_by(file->heading, row_of(first))) {
        vv_heading_add(file->heading, row_of(first));
        file->found.rule_line = first->record.line;
        file->body.offset = after.offset;
        file->body.line = after.line;
        peek_single(file->body, first);
    }
}

static void review_footer(const VvCsvFile *file, const VvSource *source, VvFooter footer) {
    if (footer.last_kept < file->body.offset) {
        return;
    }
    g_auto(Single) skipped = {0};
    g_auto(Single) kept = {0};
    VvCsvSplitter splitter = {source, file->body.dialect, .offset = footer.first_skipped};
    peek_single(splitter, &skipped);
    splitter.offset = footer.last_kept;
    peek_single(splitter, &kept);
    if (vv_is_like_data(row_of(&skipped), row_of(&kept), file->width) &&
        !vv_starts_like_remark(skipped.record.raw)) {
        vv_warn_of_skipped_data(source, vv_source_line_at(source, footer.first_skipped));
    }
}

static VvOk read_header(VvCsvFile *file, const VvExpected *expected, VvHeader *header,
                        VarveError *error) {
    const VvFileLayout *reading = expected->reading;
    g_auto(Single) top = {0};
    g_auto(Single) first = {0};
    size_t cells = reading->header_rows == 0 ? take_given_names(file, reading, header) : 0;
    if (!read_heading(file, reading, &top, &cells, header, error) ||
        !name_columns(file, reading, cells, header, error)) {
        return false;
    }
    pass_rule(file, reading, &first);
    vv_csv_index_heading(file);
    const bool is_repeat = file->width > 1 && vv_heading_has(file->heading, row_of(&first));
    vv_review_top(&file->text, expected, row_of(&top), is_repeat ? (VvRow){0} : row_of(&first),
                  header);
    return true;
}

VvOk vv_csv_open(VvCsvFile *file, const VvSource *source, const VvExpected *expected,
                 VvHeader *header, VarveError *error) {
    file->text = *source;
    file->body =
        (VvCsvSplitter){.source = &file->text, .block_bytes = HEADER_BLOCK_BYTES, .line = 1};
    file->heading = vv_heading_new();
    file->oddities = header->oddities;
    file->found.counted = -1;
    VvFooter footer;
    if (!read_edges(file, header, error) ||
        !vv_footer_cut(&file->text, expected->reading, &footer, error)) {
        return false;
    }
    file->body.offset = MIN(file->body.offset, file->text.size);
    if (!vv_csv_detect(&file->body, expected, header, error) ||
        !read_header(file, expected, header, error) ||
        (file->width > 1 &&
         !vv_footer_cut_row_count(&file->text, file->body.offset, &file->found.counted, error))) {
        return false;
    }
    review_footer(file, source, footer);
    file->trailer_rows = footer.rows;
    file->body.block_bytes = VV_CSV_BLOCK_BYTES;
    header->separator = file->body.dialect.separator;
    header->lacks_line_end &= expected->reading->trailer == NULL && file->found.counted < 0;
    return true;
}
