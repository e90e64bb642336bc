/* What a workbook holds besides cells: its list of sheets, date system, styles and strings. */
#ifndef VV_READ_FORMATS_XLSX_WORKBOOK_H
#define VV_READ_FORMATS_XLSX_WORKBOOK_H

#include "read/formats/xlsx/cells.h"
#include "read/formats/xlsx/texts.h"

typedef struct {
    char *name;
    char *part; /* NULL for a tab without cells, such as a chart */
    bool is_hidden;
} VvSheet;

typedef struct {
    VvPackage *package;
    GPtrArray *sheets; /* VvSheet, in the order of their tabs */
    GArray *styles;    /* VvNumberFormat */
    VvSharedStrings strings;
    bool counts_from_1904;
} VvWorkbook;

/* Other kinds of zip archive are VARVE_REFUSED by name. */
VvWorkbook *vv_workbook_open(const VvSource *source, VarveError *error);
void vv_workbook_close(VvWorkbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvWorkbook, vv_workbook_close)

#endif
