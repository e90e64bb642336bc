/* Which sheet of a workbook is the delivery. */
#ifndef VV_READ_XLSX_CHOICE_H
#define VV_READ_XLSX_CHOICE_H

#include "read/xlsx/workbook.h"

/* `wanted` is a name, else a visible tab's number from 1. NULL asks for the only visible sheet that
 * has data: among several, none is guessed. */
const VvSheet *vv_sheet_choose(const VvWorkbook *book, const char *wanted, VarveError *error);

#endif
