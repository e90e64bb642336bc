#include "read/xlsx/columns.h"

#include "read/title.h"
#include "read/values.h"

enum { EXACT_DOUBLE_DIGITS = 15 };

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

static VvOk read_names(VvSheetTable *table, VvRowCursor cells, const VvSource *source,
                       VvHeader *header, VarveError *error) {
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
static VvOk settle_types(const VvSheetTable *table, const VvSource *source, VvHeader *header,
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

VvOk vv_sheet_table_find(VvSheetTable *table, const VvSource *source, VvOptions options,
                         VvHeader *header, VarveError *error) {
    int64_t skipped = -1;
    if (!vv_option_count(options, "skip-rows", &skipped, error)) {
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
