/* From what a sheet stores for a number, date or boolean to its kind and plain spelling. Only the
 * number format tells a date from a number: both are stored as numbers. */
#ifndef VV_READ_FORMATS_XLSX_CELLS_H
#define VV_READ_FORMATS_XLSX_CELLS_H

#include "read/formats/xlsx/package.h"

typedef enum {
    VV_SHOWN_AS_NUMBER,
    VV_SHOWN_WITH_DECIMALS,
    VV_SHOWN_AS_TEXT, /* "@", or padded with zeros as postal codes are */
    VV_SHOWN_AS_DATE,
    VV_SHOWN_AS_TIMESTAMP,
    VV_SHOWN_AS_TIME,
    VV_SHOWN_AS_DURATION,
} VvShownAs;

typedef struct {
    VvShownAs shown_as;
    int padded_digits;
} VvNumberFormat;

/* Appends a VvNumberFormat for each cell style, in the order that cells refer to. */
VvOk vv_xlsx_styles_read(VvPackage *package, const char *part, GArray *styles, VarveError *error);

typedef enum {
    VV_CELL_TEXT,
    VV_CELL_CODE, /* a number that is shown as text */
    VV_CELL_INTEGER,
    VV_CELL_DOUBLE,
    VV_CELL_BOOLEAN,
    VV_CELL_DATE,
    VV_CELL_TIMESTAMP,
    /* From here on, the cell makes its row bad. */
    VV_CELL_ERROR,
    VV_CELL_UNCALCULATED,
    VV_CELL_NO_SUCH_DATE,
    VV_CELL_MALFORMED,
} VvCellKind;

/* Each replaces `value`, which has no outer spaces, with its spelling, unless it is faulty. */
VvCellKind vv_spell_number(GString *value, VvNumberFormat format, bool counts_from_1904);
VvCellKind vv_spell_iso_date(GString *value, VvNumberFormat format);
VvCellKind vv_spell_boolean(GString *value);

/* NULL, or what is wrong with such a cell. */
const char *vv_cell_fault(VvCellKind kind);

#endif
