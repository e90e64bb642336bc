/* One sheet of an xlsx workbook. Also claims other zip archives, to refuse them by name. */
#ifndef VV_READ_FORMATS_XLSX_XLSX_H
#define VV_READ_FORMATS_XLSX_XLSX_H

#include "read/formats/formats.h"

extern const VvFormat vv_xlsx_format;

#endif
