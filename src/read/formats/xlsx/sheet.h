/* Chooses a sheet, and keeps its rows in a mapped file: XML is slow to parse, and a delivery is
 * read several times. Empty cells and rows are left out.
 *
 * A row is a VvSheetRow and then its cells, each a VvStoredCell and its own text, all unaligned. */
#ifndef VV_READ_FORMATS_XLSX_SHEET_H
#define VV_READ_FORMATS_XLSX_SHEET_H

#include "read/formats/xlsx/workbook.h"

enum { VV_SHEET_COLUMNS = 16384 };

typedef struct {
    uint32_t number;
    uint32_t cell_count;
    uint32_t stored_bytes; /* of its cells */
    uint32_t text_bytes;   /* with the shared strings */
} VvSheetRow;

typedef struct {
    uint16_t column; /* from 0 */
    uint8_t kind;
    bool is_shared;
    uint32_t length_or_index;
} VvStoredCell;

typedef struct {
    guint column;
    VvCellKind kind;
    VvSlice text;
} VvSheetCell;

typedef struct {
    const char *at, *end;
    const VvSharedStrings *strings;
} VvRowCursor;

/* False at the end. Otherwise `cells` can give the row's cells, and `rows` stands after them. */
static inline bool vv_next_row(VvRowCursor *rows, VvSheetRow *row, VvRowCursor *cells) {
    if (rows->at == rows->end) {
        return false;
    }
    memcpy(row, rows->at, sizeof *row);
    const char *first = rows->at + sizeof *row;
    rows->at = first + row->stored_bytes;
    *cells = (VvRowCursor){first, rows->at, rows->strings};
    return true;
}

static inline bool vv_next_cell(VvRowCursor *cells, VvSheetCell *cell) {
    if (cells->at == cells->end) {
        return false;
    }
    VvStoredCell stored;
    memcpy(&stored, cells->at, sizeof stored);
    cells->at += sizeof stored;
    *cell = (VvSheetCell){stored.column, stored.kind, {cells->at, stored.length_or_index}};
    if (stored.is_shared) {
        vv_shared_string(cells->strings, stored.length_or_index, &cell->text);
    } else {
        cells->at += stored.length_or_index;
    }
    return true;
}

/* `wanted` is a name, else a visible tab's number from 1. NULL asks for the only visible sheet that
 * has data: among several, none is guessed. */
const VvSheet *vv_sheet_choose(const VvWorkbook *book, const char *wanted, VarveError *error);
/* Fills and maps `rows`, and appends to `merges` the first row, a guint, of each merged range. */
VvOk vv_sheet_read(const VvWorkbook *book, const VvSheet *sheet, VvMapped *rows, GArray *merges,
                   VarveError *error);

#endif
