/* What formats with rows of cells share: telling a table from what stands around it.
 *
 *   titles.c     finds the header below any titles
 *   heading.c    makes names of the header's rows, and knows those rows when they come again
 *   oddities.c   says what was skipped, and what loads though it does not look like data */
#ifndef VV_READ_FORMATS_ROWS_H
#define VV_READ_FORMATS_ROWS_H

#include "read/formats/formats.h"

typedef struct {
    const VvSlice *cells;
    size_t count;
    int64_t line;
} VvRow;

/* Describe the first VV_TITLE_SAMPLE_ROWS rows that are not blank with vv_row_shape, ask
 * vv_title_rows how many of them to pass over, and put the answer in VvHeader.title_rows. With the
 * option skip-rows, pass over that many of the file's own rows instead. */
enum { VV_TITLE_SAMPLE_ROWS = 100 };

typedef struct {
    size_t filled;      /* cells that hold more than spaces */
    size_t extent;      /* cells up to the last filled one */
    size_t numbers;     /* cells that look like a number, date or time */
    size_t known;       /* cells that hold the name of a column of the table */
    bool is_labelled;   /* its first filled cell ends with a colon */
    bool is_unpadded;   /* for the caller to set: it is one cell, without even a separator */
    bool follows_blank; /* for the caller to set: the row above is blank */
} VvRowShape;

typedef enum { VV_EMPTY_CELL, VV_NUMBER_CELL, VV_WORD_CELL } VvCellLook;

VvCellLook vv_cell_look(VvSlice cell);
/* `known_names` is that of VvExpected, and may be NULL. */
VvRowShape vv_row_shape(const VvSlice *cells, size_t count, GHashTable *known_names);
/* Where a header of so many rows starts among `rows`: at 0 unless those above are clearly titles.
 */
size_t vv_title_rows(const VvRowShape *rows, size_t count, size_t header_rows);

/* A heading is the rows of a header as the file has them: each a GPtrArray of its texts, without
 * their outer spaces and without empty ones at its end. */
GPtrArray *vv_heading_new(void);
void vv_heading_add(GPtrArray *heading, VvRow row);
/* For a file without one: `names`, as a header that it might have had. */
void vv_heading_add_names(GPtrArray *heading, const GPtrArray *names);
/* A name for each column up to the last that has one, which may be empty: its lowest filled cell,
 * behind those above it where names would repeat. */
GPtrArray *vv_heading_names(const GPtrArray *heading);
/* Whether the row is one of the heading's, as names compare. */
bool vv_heading_has(const GPtrArray *heading, VvRow row);
/* Whether the row is the line of dashes that sqlcmd and psql draw under such a heading. */
bool vv_heading_is_ruled_by(const GPtrArray *heading, VvRow row);

/* Warns if the header looks like data, or the first row below it like more of the header. `top` is
 * the header's last row, and has no cells if there is none. */
void vv_review_top(const VvSource *source, const VvExpected *expected, VvRow top, VvRow first,
                   VvHeader *header);
/* Whether the row looks like a total or a footnote in a table of that width. */
bool vv_is_like_footer(VvRow row, size_t width);
/* The same for a line that is not cut into cells, by its first word. */
bool vv_starts_like_remark(VvSlice line);
/* Whether the first row that `skip_footer` leaves out is much like the last that it keeps. */
bool vv_is_like_data(VvRow skipped, VvRow kept, size_t width);

/* More last rows than this that look like a footer are how the data looks. */
enum { VV_MOST_FOOTER_ROWS = 10 };

typedef struct {
    int64_t rule_line;                /* or 0 */
    int64_t repeat_line, repeats;     /* of the header: the first, and how many */
    bool swallows;                    /* a quoted cell seems to hold records */
    int64_t swallowing_line;          /* of the first such cell */
    int64_t merged_line;              /* of the first merged cells among the data, or 0 */
    int64_t footer_line, footer_rows; /* the last rows that look like a footer */
    int64_t last_line;                /* of the last record */
    int64_t records;
    int64_t counted; /* the rows that a last line such as "(2 rows)" claims, or -1 */
} VvPassFindings;

/* Keeps what the first whole pass has found. For any thread. */
void vv_oddities_keep(VvOddities *oddities, const VvPassFindings *found);

#endif
