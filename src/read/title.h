/* Tells the title rows above a table from its header, in any format that has rows of cells.
 *
 * Describe the first VV_TITLE_SAMPLE_ROWS rows that are not blank with vv_row_shape, ask
 * vv_title_rows how many of them to pass over, and put the answer in VvHeader.title_rows. With the
 * option skip-rows, pass over that many of the file's own rows instead. */
#ifndef VV_READ_TITLE_H
#define VV_READ_TITLE_H

#include "read/format.h"

enum { VV_TITLE_SAMPLE_ROWS = 100 };

typedef struct {
    size_t filled;      /* cells that hold more than spaces */
    size_t extent;      /* cells up to the last filled one */
    size_t numbers;     /* cells that look like a number, date or time */
    size_t known;       /* cells that hold the name of a column of the table */
    bool follows_blank; /* for the caller to set: the row above is blank */
} VvRowShape;

/* `known_names` is that of VvHeader, and may be NULL. */
VvRowShape vv_row_shape(const VvSlice *cells, size_t count, GHashTable *known_names);
/* The position of the header among `rows`: 0 unless the rows above it are clearly titles. */
size_t vv_title_rows(const VvRowShape *rows, size_t count);

#endif
