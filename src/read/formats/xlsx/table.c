#include "read/formats/xlsx/table.h"

#include <inttypes.h>

#include "read/formats/footer.h"
#include "read/formats/rows.h"

typedef struct {
    VvSheetTable *table;
    const VvSource *source;
    const VvExpected *expected;
    VvHeader *header;
    GPtrArray *heading; /* by the sheet's columns */
    VvPassFindings found;
    int64_t trailer_rows;
    VvRowCursor top, first_skipped; /* each stands before that row, or has none */
    VarveError *error;
} Search;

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

static size_t count_titles(VvRowCursor rows, const VvExpected *expected) {
    g_autofree bool *is_used = used_columns(rows);
    VvRowShape shapes[VV_TITLE_SAMPLE_ROWS];
    size_t count = 0;
    VvSheetRow row;
    VvRowCursor cells;
    for (uint32_t above = 0; count < VV_TITLE_SAMPLE_ROWS && vv_next_row(&rows, &row, &cells);
         above = row.number) {
        shapes[count] = shape_of(cells, is_used, expected->known_names);
        shapes[count++].follows_blank = row.number > above + 1;
    }
    return vv_title_rows(shapes, count, expected->reading->header_rows);
}

/* The next row with each cell in its place, which lasts as long as `room`. With `field_of`, that is
 * its field; else its column. Without a next row it has no cells. */
static VvRow peek_row(VvRowCursor rows, const int *field_of, GArray *room) {
    VvSheetRow row = {0};
    VvRowCursor cells = {0};
    vv_next_row(&rows, &row, &cells);
    g_array_set_size(room, 0);
    for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
        const int place = field_of != NULL ? field_of[cell.column] : (int)cell.column;
        if (place >= 0) {
            g_array_index(g_array_set_size(room, (guint)place + 1), VvSlice, place) = cell.text;
        }
    }
    return (VvRow){(const VvSlice *)room->data, room->len, row.number};
}

static GArray *new_room(void) {
    return g_array_new(FALSE, TRUE, sizeof(VvSlice));
}

/* The same by fields, of which it then has all. */
static VvRow peek_record(const VvSheetTable *table, VvRowCursor rows, GArray *room) {
    const int64_t line = peek_row(rows, table->field_of, room).line;
    g_array_set_size(room, rows.at != rows.end ? (guint)table->width : 0);
    return (VvRow){(const VvSlice *)room->data, room->len, line};
}

static bool pass_row(VvRowCursor *rows) {
    return vv_next_row(rows, &(VvSheetRow){0}, &(VvRowCursor){0});
}

/* The last `count` rows, or all if there are fewer. */
static VvRowCursor last_rows(VvRowCursor rows, int64_t count) {
    VvRowCursor ahead = rows;
    while (count > 0 && pass_row(&ahead)) {
        count--;
    }
    while (pass_row(&ahead)) {
        pass_row(&rows);
    }
    return rows;
}

/* The next row as a line of CSV would have it, less its margin and quotes. */
static char *line_of(VvRowCursor rows, int64_t *number) {
    VvSheetRow row = {0};
    VvRowCursor cells = {0};
    vv_next_row(&rows, &row, &cells);
    *number = row.number;
    GString *line = g_string_new("");
    guint column = 0;
    for (VvSheetCell cell; vv_next_cell(&cells, &cell); column = cell.column) {
        for (; line->len > 0 && column < cell.column; column++) {
            g_string_append_c(line, ',');
        }
        g_string_append_len(line, cell.text.text, (gssize)cell.text.length);
    }
    return g_string_free(line, FALSE);
}

static VvOk cut_footer(Search *search) {
    const VvFileLayout *reading = search->expected->reading;
    VvRowCursor *body = &search->table->body;
    if (reading->trailer != NULL) {
        int64_t number = 0;
        g_autofree char *line = line_of(last_rows(*body, 1), &number);
        if (!vv_trailer_read(search->source, reading->trailer, (VvSlice){line, strlen(line)},
                             number, &search->trailer_rows, search->error)) {
            return false;
        }
    }
    if (reading->footer_lines > 0) {
        const VvRowCursor footer = last_rows(*body, reading->footer_lines);
        body->end = footer.at;
        if (reading->footer_lines > (reading->trailer != NULL)) {
            search->first_skipped = footer;
        }
    }
    return true;
}

static VvOk pass_titles(const Search *search) {
    VvRowCursor *body = &search->table->body;
    int64_t skipped = -1;
    if (!vv_option_parse((VvOptions)search->expected->reading->options, VV_OPT_SKIP_ROWS, &skipped,
                         search->error)) {
        return false;
    }
    search->header->title_rows = skipped < 0 ? count_titles(*body, search->expected) : 0;
    VvSheetRow row = {.number = 1};
    VvRowCursor cells;
    size_t passed = 0;
    for (VvRowCursor ahead = *body; vv_next_row(&ahead, &row, &cells) &&
                                    (passed < search->header->title_rows || row.number <= skipped);
         passed++) {
        *body = ahead;
    }
    search->header->line = row.number;
    return true;
}

static VvOk check_names(const Search *search, VvRowCursor rows) {
    VvSheetRow row;
    VvRowCursor cells;
    if (!vv_next_row(&rows, &row, &cells)) {
        if (search->expected->reading->footer_lines > 0) {
            return vv_refuse_all_footer(search->source, search->error);
        }
        vv_fail(search->error, VARVE_REFUSED, "%s is empty: the sheet has not even a header",
                search->source->name);
        return vv_hint(search->error, "check the export, --sheet, --skip-rows and --header");
    }
    for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
        const char *fault = vv_cell_fault(cell.kind);
        if (fault != NULL) {
            vv_fail(search->error, VARVE_REFUSED, "%s, line %u: a name in the header %s",
                    search->source->name, row.number, fault);
            return vv_hint(search->error, "type the column's name into the cell");
        }
    }
    return true;
}

static VvOk read_heading(Search *search) {
    VvRowCursor *body = &search->table->body;
    g_autoptr(GArray) room = new_room();
    for (size_t i = 0; i < search->expected->reading->header_rows; i++) {
        if (i > 0 && peek_row(*body, NULL, room).line > search->header->line + (int64_t)i) {
            vv_heading_add(search->heading, (VvRow){0}); /* such as units that are left out */
            continue;
        }
        if (!check_names(search, *body)) {
            return false;
        }
        search->top = *body;
        vv_heading_add(search->heading, peek_row(*body, NULL, room));
        pass_row(body);
    }
    return true;
}

/* By column. */
static bool *find_filled_columns(VvRowCursor rows) {
    bool *is_filled = g_new0(bool, VV_SHEET_COLUMNS);
    VvSheetRow row;
    for (VvRowCursor cells; vv_next_row(&rows, &row, &cells);) {
        for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
            is_filled[cell.column] |=
                cell.kind < VV_CELL_ERROR && vv_slice_strip(cell.text).text != NULL;
        }
    }
    return is_filled;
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
    return vv_hint(error, "name or clear the column, or pass --skip-rows if the header is "
                          "lower\nor list all names by position in `names` (--names); if the "
                          "header has several rows, count them in `header` (--header)");
}

static void add_field(const Search *search, guint column, const char *name) {
    search->table->field_of[column] = (int)search->table->width++;
    vv_header_add(search->header, (VvSlice){name, strlen(name)});
}

/* Empty columns are margins. Values to the right of the last name only make their own rows too
 * wide, unless `names` reach them. If those reach from A to the last name, none is a margin. */
static VvOk place_named_columns(const Search *search) {
    g_autofree bool *is_filled = find_filled_columns(search->table->body);
    g_autoptr(GPtrArray) names = vv_heading_names(search->heading);
    const guint given = search->expected->reading->names->len;
    const bool has_no_margins =
        names->len <= given && (is_filled[0] || ((const char *)names->pdata[0])[0] != '\0');
    for (guint column = 0;
         column < VV_SHEET_COLUMNS && (column < names->len || search->table->width < given);
         column++) {
        const char *name = column < names->len ? names->pdata[column] : "";
        if (name[0] == '\0' && is_filled[column] && given == 0) {
            return refuse_unnamed(search->source, search->header, column, search->error);
        }
        if (name[0] != '\0' || is_filled[column] || (has_no_margins && column < names->len)) {
            add_field(search, column, name);
        }
    }
    return vv_check_column_count(search->source, search->table->width, search->error) &&
           vv_header_rename(search->header, search->source, search->expected->reading,
                            search->error);
}

/* Without a header, nothing tells a margin from a column of NULLs, so the names start at A. */
static void place_given_names(const Search *search) {
    const GPtrArray *names = search->expected->reading->names;
    for (guint column = 0; column < MIN(names->len, VV_SHEET_COLUMNS); column++) {
        add_field(search, column, names->pdata[column]);
    }
    vv_heading_add_names(search->heading, names);
}

static VvOk place_columns(const Search *search) {
    memset(search->table->field_of, -1, sizeof search->table->field_of);
    if (search->expected->reading->header_rows > 0) {
        return place_named_columns(search);
    }
    place_given_names(search);
    return true;
}

/* What sqlcmd and psql add, once it is pasted into a sheet. */
static void pass_rule_and_count(Search *search) {
    VvRowCursor *body = &search->table->body;
    g_autoptr(GArray) room = new_room();
    const VvRow first = peek_row(*body, NULL, room);
    if (search->expected->reading->header_rows > 0 && first.count > 0 &&
        vv_heading_is_ruled_by(search->heading, first)) {
        search->found.rule_line = first.line;
        pass_row(body);
    }
    const VvRowCursor last = last_rows(*body, 1);
    g_autofree char *line = line_of(last, &(int64_t){0});
    search->found.counted = vv_row_count_in((VvSlice){line, strlen(line)});
    body->end = search->found.counted >= 0 ? last.at : body->end;
}

static void count_records(Search *search) {
    const VvSheetTable *table = search->table;
    VvPassFindings *found = &search->found;
    g_autoptr(GArray) room = new_room();
    for (VvRowCursor rows = table->body; rows.at != rows.end; pass_row(&rows)) {
        const VvRow row = peek_row(rows, NULL, room);
        if (table->width > 1 && vv_heading_has(search->heading, row)) {
            found->repeat_line = found->repeats++ == 0 ? row.line : found->repeat_line;
            g_hash_table_add(table->skipped, GUINT_TO_POINTER((guint)row.line));
        } else {
            found->last_line = row.line;
            found->records++;
        }
    }
}

static void review_ends(Search *search) {
    const VvSheetTable *table = search->table;
    VvPassFindings *found = &search->found;
    g_autoptr(GArray) room = new_room();
    g_autoptr(GArray) other_room = new_room();
    VvRow row = peek_record(table, table->body, room);
    vv_review_top(search->source, search->expected, peek_record(table, search->top, other_room),
                  row.line != found->repeat_line ? row : (VvRow){0}, search->header);
    for (VvRowCursor rows = last_rows(table->body, VV_MOST_FOOTER_ROWS + 1); rows.at != rows.end;
         pass_row(&rows)) {
        row = peek_record(table, rows, room);
        found->footer_rows = vv_is_like_footer(row, table->width) ? found->footer_rows + 1 : 0;
        found->footer_line = found->footer_rows == 1 ? row.line : found->footer_line;
    }
    const VvRow skipped = peek_record(table, search->first_skipped, other_room);
    if (found->records > 0 && vv_is_like_data(skipped, row, table->width)) {
        vv_warn_of_skipped_data(search->source, skipped.line);
    }
}

static int64_t find_merged_line(const Search *search, const GArray *merges) {
    VvSheetRow first = {0};
    VvRowCursor rows = search->table->body;
    vv_next_row(&rows, &first, &(VvRowCursor){0});
    int64_t line = 0;
    for (guint i = 0; i < merges->len; i++) {
        const guint row = g_array_index(merges, guint, i);
        if (row >= first.number && row <= search->found.last_line && (line == 0 || row < line)) {
            line = row;
        }
    }
    return line;
}

VvOk vv_sheet_find_table(VvSheetTable *table, const GArray *merges, const VvSource *source,
                         const VvExpected *expected, VvHeader *header, VarveError *error) {
    g_autoptr(GPtrArray) heading = vv_heading_new();
    Search search = {
        table,         source, expected, header, heading, .found.counted = -1, .trailer_rows = -1,
        .error = error};
    if (!cut_footer(&search) || !pass_titles(&search) || !read_heading(&search) ||
        !place_columns(&search)) {
        return false;
    }
    if (table->width > 1) {
        pass_rule_and_count(&search);
    }
    count_records(&search);
    review_ends(&search);
    search.found.merged_line = find_merged_line(&search, merges);
    vv_oddities_keep(header->oddities, &search.found);
    vv_sheet_infer_types(table, expected, header);
    return vv_trailer_check_count(source, search.trailer_rows, search.found.records, error);
}
