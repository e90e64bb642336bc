/* The lines below a table's data: those that `skip_footer` and `trailer` name, and the row count
 * that sqlcmd and psql add. */
#ifndef VV_READ_FORMATS_FOOTER_H
#define VV_READ_FORMATS_FOOTER_H

#include "read/formats/formats.h"

/* Holds the last line to the `trailer`, and sets *rows to the count in it, or -1. `line` is 0 if
 * its number is not known. */
VvOk vv_trailer_read(const VvSource *source, const GRegex *trailer, VvSlice text, int64_t line,
                     int64_t *rows, VarveError *error);
/* VARVE_REFUSED unless `expected` is `rows` or -1. */
VvOk vv_trailer_check_count(const VvSource *source, int64_t expected, int64_t rows,
                            VarveError *error);
/* The number in a line such as "(2 rows affected)"; -1 for any other. */
int64_t vv_row_count_in(VvSlice text);
/* For a file with fewer lines than `skip_footer`. Returns false. */
bool vv_refuse_all_footer(const VvSource *source, VarveError *error);
void vv_warn_of_skipped_data(const VvSource *source, int64_t line);

/* The rest is for text. A line of only spaces, separators and quotes is blank. */

typedef struct {
    int64_t rows; /* that the trailer counts, or -1 */
    /* Where the first line of the footer and the last above it start; -1 unless `skip_footer` has
     * left out a line that is not the trailer. */
    int64_t first_skipped, last_kept;
} VvFooter;

/* Shortens `text`, a copy of a source, to the lines above its footer. */
VvOk vv_footer_cut(VvSource *text, const VvFileLayout *reading, VvFooter *footer,
                   VarveError *error);
/* Shortens it by a last line that counts the rows and starts at `from` or later. Sets *rows to that
 * count, or -1. */
VvOk vv_footer_cut_row_count(VvSource *text, int64_t from, int64_t *rows, VarveError *error);

#endif
