/* Finds the table in a sheet: its header, its columns and their types, and where its rows end. */
#ifndef VV_READ_FORMATS_XLSX_TABLE_H
#define VV_READ_FORMATS_XLSX_TABLE_H

#include "read/formats/xlsx/sheet.h"

typedef struct {
    VvRowCursor body;    /* the rows between the header and the footer */
    GHashTable *skipped; /* the numbers of those among them that are no data */
    size_t width;
    int field_of[VV_SHEET_COLUMNS]; /* -1 for a column that is none of the table's */
} VvSheetTable;

/* `table->body` starts as all rows, and `skipped` as an empty set. `merges` are those of
 * vv_sheet_read. */
VvOk vv_sheet_find_table(VvSheetTable *table, const GArray *merges, const VvSource *source,
                         const VvExpected *expected, VvHeader *header, VarveError *error);

/* As vv_next_row, for the rows that are data. */
static inline bool vv_next_record(const VvSheetTable *table, VvRowCursor *rows, VvSheetRow *row,
                                  VvRowCursor *cells) {
    while (vv_next_row(rows, row, cells)) {
        if (!g_hash_table_contains(table->skipped, GUINT_TO_POINTER(row->number))) {
            return true;
        }
    }
    return false;
}

/* types.c. Gives each field of the header the type that holds all its cells. */
void vv_sheet_infer_types(const VvSheetTable *table, const VvExpected *expected, VvHeader *header);

#endif
