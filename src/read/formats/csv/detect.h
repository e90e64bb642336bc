/* Finds the separator and the header of a delimited text file from its first rows. */
#ifndef VV_READ_FORMATS_CSV_DETECT_H
#define VV_READ_FORMATS_CSV_DETECT_H

#include "read/formats/csv/splitter.h"

/* Gives `start`, which stands at the file's first line, its dialect and moves it to the header.
 * Sets header->title_rows. VARVE_REFUSED if two readings are equally good. */
VvOk vv_csv_detect(VvCsvSplitter *start, const VvExpected *expected, VvHeader *header,
                   VarveError *error);

#endif
