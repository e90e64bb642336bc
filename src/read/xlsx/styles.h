/* Number formats. They alone tell a date from a number: both are stored as numbers. */
#ifndef VV_READ_XLSX_STYLES_H
#define VV_READ_XLSX_STYLES_H

#include "read/xlsx/package.h"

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

#endif
