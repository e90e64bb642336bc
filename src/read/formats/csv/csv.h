/* Delimited text in UTF-8, whose first record below any titles is its header. The sieve reads such
 * a file by its blocks, so this offers the splitter too. */
#ifndef VV_READ_FORMATS_CSV_CSV_H
#define VV_READ_FORMATS_CSV_CSV_H

#include "read/formats/csv/splitter.h"

/* The `file` of a part in this format. */
typedef struct {
    VvSource text;      /* the source, less a closing Ctrl-Z; owns nothing */
    VvCsvSplitter body; /* stands after the header */
    size_t width;
    size_t padding; /* the cells without a name that end the header */
} VvCsvFile;

extern const VvFormat vv_csv_format;

/* As vv_csv_read_fields, for a record of the file's body. */
void vv_csv_read_record(const VvCsvFile *file, const VvCsvBlock *block, const VvCsvSpan *span,
                        char *spare, VvRecord *record);

#endif
