/* Text in UTF-8 with a record on each line, delimited or of fixed widths. JSON Lines is cut
 * into lines by the same splitter, so this offers that too. */
#ifndef VV_READ_FORMATS_CSV_CSV_H
#define VV_READ_FORMATS_CSV_CSV_H

#include "read/formats/csv/splitter.h"
#include "read/formats/rows.h"

/* The `file` of a part in this format. */
typedef struct {
    VvSource text;      /* the source, less its footer and a closing Ctrl-Z; owns nothing */
    VvCsvSplitter body; /* stands after the header */
    size_t width;
    size_t padding; /* the cells without a name that end the header */

    GPtrArray *heading;                 /* the rows that are skipped wherever they stand */
    bool starts_heading[UINT8_MAX + 1]; /* by a row's first byte that is no space or quote */
    int64_t trailer_rows;               /* or -1 */
    VvPassFindings found;               /* before any pass */
    VvOddities *oddities;               /* the header's */
} VvCsvFile;

extern const VvFormat vv_csv_format;

/* open.c. Fills a zeroed file, and the header. */
VvOk vv_csv_open(VvCsvFile *file, const VvSource *source, const VvExpected *expected,
                 VvHeader *header, VarveError *error);

/* screen.c. Once the heading is complete, fills `starts_heading`. */
void vv_csv_index_heading(VvCsvFile *file);

/* Every pass puts each block through the first two, and then calls the third. */

/* Takes the repeats of the header out of the block, and says what it shows. For any thread. */
VvPassFindings vv_csv_screen(const VvCsvFile *file, VvBlock *block);
/* In the file's order. The block's lines count from `first_line`. */
void vv_csv_add_findings(VvPassFindings *pass, const VvPassFindings *block, int64_t first_line);
/* VARVE_REFUSED if the trailer counts other rows. */
VvOk vv_csv_end_pass(const VvCsvFile *file, const VvPassFindings *pass, VarveError *error);

/* bytes.c has the members of its VvByteFormat that need no batch. */
void vv_csv_describe(const void *file, const int *fields, size_t count, GString *terms);
bool vv_csv_read_blocks(void *file, const VvBlockReader *reader);

#endif
