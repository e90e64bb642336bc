/* Looks over each block for rows that are no data, at a few instructions for most records. */
#include "read/formats/csv/csv.h"
#include "read/formats/footer.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* Less what may stand before the first name: spaces, quotes and the separators of empty cells. */
static VvSlice from_first_name(const VvCsvDialect *dialect, VvSlice text) {
    while (text.length > 0 &&
           (text.text[0] == dialect->quote || text.text[0] == dialect->separator ||
            text.text[0] == ' ' || text.text[0] == '\t')) {
        vv_skip(&text, 1);
    }
    return text;
}

static VvSlice first_name(const VvCsvFile *file, guint row) {
    const GPtrArray *texts = file->heading->pdata[row];
    VvSlice name = {0};
    for (guint i = 0; i < texts->len && name.length == 0; i++) {
        name = from_first_name(&file->body.dialect,
                               (VvSlice){texts->pdata[i], strlen(texts->pdata[i])});
    }
    return name;
}

void vv_csv_index_heading(VvCsvFile *file) {
    for (guint i = 0; file->width > 1 && i < file->heading->len; i++) {
        const VvSlice name = first_name(file, i);
        if (name.length > 0) {
            file->starts_heading[(guchar)g_ascii_tolower(name.text[0])] = true;
            file->starts_heading[(guchar)g_ascii_toupper(name.text[0])] = true;
            file->starts_heading[(guchar)BYTE_ORDER_MARK[0]] = true;
        }
    }
}

/* A name is written as it is up to its first quote or escape. */
static bool starts_like(const VvCsvDialect *dialect, VvSlice text, VvSlice name) {
    for (size_t i = 0;
         i < name.length && name.text[i] != dialect->quote && name.text[i] != dialect->escape;
         i++) {
        if (i == text.length || g_ascii_tolower(text.text[i]) != g_ascii_tolower(name.text[i])) {
            return false;
        }
    }
    return true;
}

/* A record's cells, with room of their own. */
typedef struct {
    VvSlice *cells;
    char *spare;
    VvRow row;
} Cells;

static void clear_cells(Cells *cells) {
    g_free(cells->cells);
    g_free(cells->spare);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, clear_cells)

/* Reads the span as if the block began with it. */
static Cells read_cells(const VvCsvFile *file, const VvBlock *block, VvRecordSpan span) {
    const VvBlock own = {.bytes = block->bytes + span.start, .length = span.length + 1};
    const size_t room = file->width + file->padding + 1;
    Cells cells = {.cells = g_new(VvSlice, room), .spare = g_malloc(span.length + 1)};
    VvRecord record = {.cells = cells.cells};
    span.start = 0;
    vv_csv_read_fields(&own, &span, &file->body.dialect, cells.spare, room, &record);
    cells.row = (VvRow){cells.cells, MIN(record.count, room), span.line};
    return cells;
}

static bool repeats_heading(const VvCsvFile *file, const VvBlock *block, VvRecordSpan span) {
    const VvCsvDialect *dialect = &file->body.dialect;
    VvSlice text = {block->bytes + span.start, span.length};
    const bool has_mark = vv_take_text(&text, BYTE_ORDER_MARK);
    if (has_mark) { /* of a file that was appended; it hid a first quote from the splitter */
        span.start += sizeof BYTE_ORDER_MARK - 1;
        span.length = (uint32_t)text.length;
        span.has_quoted_field |= span.length > 0 && text.text[0] == dialect->quote &&
                                 memchr(text.text + 1, dialect->quote, span.length - 1) != NULL;
    }
    text = from_first_name(dialect, text);
    for (guint i = 0; i < file->heading->len; i++) {
        if (starts_like(dialect, text, first_name(file, i))) {
            g_auto(Cells) cells = read_cells(file, block, span);
            return vv_heading_has(file->heading, cells.row);
        }
    }
    return false;
}

/* Two stray quotes make one cell of all between them. Each line of that has a record's cells. */
static bool swallows_records(const VvCsvFile *file, VvSlice text) {
    size_t lines = 0;
    size_t whole = 0;
    size_t cells = 1;
    for (size_t i = 0, start = 0; i <= text.length; i++) {
        if (i < text.length && text.text[i] != '\n' && text.text[i] != '\r') {
            cells += text.text[i] == file->body.dialect.separator;
            continue;
        }
        if (lines == 0 && cells < file->width) {
            return false;
        }
        lines += i > start;
        whole += cells >= file->width && cells <= file->width + file->padding;
        cells = 1;
        start = i + 1;
    }
    return whole > 1 && 2 * whole > lines;
}

/* Fixed widths cut a remark into cells, so that only its start tells it from a record. */
static bool is_fixed_remark(const VvCsvFile *file, const VvBlock *block, size_t index) {
    const VvRecordSpan *span = &block->spans[index];
    return file->body.dialect.widths != NULL &&
           vv_starts_like_remark((VvSlice){block->bytes + span->start, span->length});
}

static void find_footer(const VvCsvFile *file, const VvBlock *block, VvPassFindings *found) {
    for (size_t i = block->span_count; i-- > 0 && found->footer_rows <= VV_MOST_FOOTER_ROWS;) {
        g_auto(Cells) cells = read_cells(file, block, block->spans[i]);
        if (!vv_is_like_footer(cells.row, file->width) && !is_fixed_remark(file, block, i)) {
            return;
        }
        found->footer_line = cells.row.line;
        found->footer_rows++;
    }
}

VvPassFindings vv_csv_screen(const VvCsvFile *file, VvBlock *block) {
    VvPassFindings found = {0};
    size_t kept = 0;
    for (size_t i = 0; i < block->span_count; i++) {
        const VvRecordSpan *span = &block->spans[i];
        const VvSlice text = {block->bytes + span->start, span->length};
        /* The block is padded, so there is a byte even where none of the record is left. */
        const guchar first = (guchar)from_first_name(&file->body.dialect, text).text[0];
        if (file->starts_heading[first] && repeats_heading(file, block, *span)) {
            found.repeat_line = found.repeats++ == 0 ? span->line : found.repeat_line;
            continue;
        }
        if (span->spans_lines && !found.swallows && file->width > 1 &&
            swallows_records(file, text)) {
            found.swallows = true;
            found.swallowing_line = span->line;
        }
        if (kept++ != i) {
            block->spans[kept - 1] = *span;
        }
    }
    block->span_count = kept;
    found.records = (int64_t)kept;
    found.last_line = kept > 0 ? block->spans[kept - 1].line : 0;
    find_footer(file, block, &found);
    return found;
}

void vv_csv_add_findings(VvPassFindings *pass, const VvPassFindings *block, int64_t first_line) {
    if (pass->repeats == 0) {
        pass->repeat_line = first_line + block->repeat_line;
    }
    pass->repeats += block->repeats;
    if (!pass->swallows && block->swallows) {
        pass->swallows = true;
        pass->swallowing_line = first_line + block->swallowing_line;
    }
    if (block->records == 0) {
        return;
    }
    const bool goes_on = block->footer_rows == block->records && pass->footer_rows > 0;
    pass->footer_line = goes_on ? pass->footer_line : first_line + block->footer_line;
    pass->footer_rows = block->footer_rows + (goes_on ? pass->footer_rows : 0);
    pass->last_line = first_line + block->last_line;
    pass->records += block->records;
}

VvOk vv_csv_end_pass(const VvCsvFile *file, const VvPassFindings *pass, VarveError *error) {
    vv_oddities_keep(file->oddities, pass);
    return vv_trailer_check_count(&file->text, file->trailer_rows, pass->records, error);
}
