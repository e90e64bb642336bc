/* Infers the columns' types from the kinds of their cells. */
#include "read/formats/xlsx/table.h"

enum { EXACT_DOUBLE_DIGITS = 15 };

typedef struct {
    guint kinds; /* a bit for each VvCellKind */
    bool has_long_integer;
    const GPtrArray *nulls, *unchanged;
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

static void count_cell(Tally *tally, VvSheetCell cell) {
    const bool is_blank = cell.kind == VV_CELL_TEXT && vv_slice_strip(cell.text).text == NULL;
    if (cell.kind >= VV_CELL_ERROR || is_blank || vv_cell_is_among(cell.text, tally->nulls) ||
        vv_cell_is_among(cell.text, tally->unchanged)) {
        return;
    }
    tally->kinds |= 1U << cell.kind;
    tally->has_long_integer |= cell.kind == VV_CELL_INTEGER &&
                               cell.text.length - (cell.text.text[0] == '-') > EXACT_DOUBLE_DIGITS;
}

void vv_sheet_infer_types(const VvSheetTable *table, const VvExpected *expected, VvHeader *header) {
    g_autofree Tally *tallies = g_new0(Tally, table->width);
    for (guint i = 0; i < table->width; i++) {
        tallies[i].unchanged = expected->unchanged;
        tallies[i].nulls =
            vv_expected_nulls(expected, g_array_index(header->fields, VvField, i).name);
    }
    VvSheetRow row;
    for (VvRowCursor rows = table->body, cells; vv_next_record(table, &rows, &row, &cells);) {
        for (VvSheetCell cell; vv_next_cell(&cells, &cell);) {
            if (table->field_of[cell.column] >= 0) {
                count_cell(&tallies[table->field_of[cell.column]], cell);
            }
        }
    }
    for (guint i = 0; i < table->width; i++) {
        VvField *field = &g_array_index(header->fields, VvField, i);
        field->has_type = tallies[i].kinds != 0;
        field->type = (VvType){.kind = field->has_type ? type_of(tallies[i]) : VARVE_TEXT};
    }
}
