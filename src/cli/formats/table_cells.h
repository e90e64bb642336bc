/* What the table format shows: which columns, and each row as text that is safe on a terminal. */
#ifndef VV_CLI_FORMATS_TABLE_CELLS_H
#define VV_CLI_FORMATS_TABLE_CELLS_H

#include "cli/formats/format.h"

enum { NO_COLUMN = -1 };

typedef struct {
    size_t source;  /* its place in the rows */
    int old_source; /* where its earlier value is, or NO_COLUMN */
    bool is_number;
    bool is_text;
    bool is_minor;
    bool is_shown;
    size_t width;
} TableColumn;

typedef struct {
    const char *style; /* for the first cell; may be NULL */
    GStrv cells;       /* one per TableColumn */
    size_t bytes;
} TableRow;

/* An array of TableColumn, each shown and of width 0. */
GArray *table_columns(const VarveRows *rows, const TableStyle *style);
TableRow *table_header(const VarveRows *rows, const GArray *columns);
/* The current row. NULL shows as nothing, empty text as "", a changed value as `old → new`. */
TableRow *table_row(const VarveRows *rows, const GArray *columns, const TableStyle *style);
void table_row_free(TableRow *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableRow, table_row_free)

#endif
