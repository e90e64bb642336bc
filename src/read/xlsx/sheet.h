/* Parses the XML of one sheet. */
#ifndef VV_READ_XLSX_SHEET_H
#define VV_READ_XLSX_SHEET_H

#include "read/xlsx/workbook.h"

/* Fills and maps `rows`, as rows.h lays them out. */
VvOk vv_sheet_read(const VvWorkbook *book, const VvSheet *sheet, VvSpool *rows, VarveError *error);
/* Reads only as far as the first value. */
VvOk vv_sheet_has_data(const VvWorkbook *book, const VvSheet *sheet, bool *has_data,
                       VarveError *error);

#endif
