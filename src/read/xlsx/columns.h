/* Finds the table in a sheet: its header row, its columns and their types. */
#ifndef VV_READ_XLSX_COLUMNS_H
#define VV_READ_XLSX_COLUMNS_H

#include "read/xlsx/rows.h"

typedef struct {
    VvRowCursor body; /* the rows below the header */
    size_t width;
    int field_of[VV_SHEET_COLUMNS]; /* -1 for a column without a name */
} VvSheetTable;

/* `table->body` starts as all the rows of the sheet. */
VvOk vv_sheet_table_find(VvSheetTable *table, const VvSource *source, VvOptions options,
                         VvHeader *header, VarveError *error);

#endif
