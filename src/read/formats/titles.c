/* Finds the header below any titles. */
#include <string.h>

#include "base/text.h"
#include "read/formats/rows.h"

enum { MOST_TITLE_ROWS = 30, MOST_TITLE_CELLS = 3, LONGEST_NAME = 1024 };

static bool holds_only(VvSlice cell, const char *allowed) {
    for (size_t i = 0; i < cell.length; i++) {
        if (strchr(allowed, cell.text[i]) == NULL) {
            return false;
        }
    }
    return true;
}

static bool is_known(VvSlice cell, GHashTable *known_names) {
    if (known_names == NULL || cell.length > LONGEST_NAME ||
        !g_utf8_validate_len(cell.text, cell.length, NULL)) {
        return false;
    }
    g_autofree char *name = g_strndup(cell.text, cell.length);
    g_autofree char *folded = vv_name_fold(name);
    return g_hash_table_contains(known_names, folded);
}

VvCellLook vv_cell_look(VvSlice cell) {
    if (holds_only(cell, " \t")) {
        return VV_EMPTY_CELL;
    }
    return holds_only(cell, "0123456789 +-.,:/%") ? VV_NUMBER_CELL : VV_WORD_CELL;
}

VvRowShape vv_row_shape(const VvSlice *cells, size_t count, GHashTable *known_names) {
    VvRowShape shape = {0};
    for (size_t i = 0; i < count; i++) {
        const VvCellLook look = vv_cell_look(cells[i]);
        if (look == VV_EMPTY_CELL) {
            continue;
        }
        const VvSlice text = vv_slice_strip(cells[i]);
        shape.is_labelled |=
            shape.filled == 0 && text.length > 0 && text.text[text.length - 1] == ':';
        shape.filled++;
        shape.extent = i + 1;
        shape.numbers += look == VV_NUMBER_CELL;
        shape.known += is_known(cells[i], known_names);
    }
    return shape;
}

static bool may_be_title(const VvRowShape *row, const VvRowShape *header) {
    if (row->filled > 1 && row->known == row->filled) {
        return false; /* the header of an earlier, narrower table */
    }
    if (header->follows_blank && row->known == 0) {
        return true;
    }
    /* A full row may be data, as in a file that was sorted along with its header. */
    bool is_like_data = row->filled > 1 && row->numbers > 0 && row->extent >= header->extent;
    return row->filled <= MOST_TITLE_CELLS && row->filled < header->filled && !is_like_data;
}

static bool has_only_titles_above(const VvRowShape *rows, size_t header) {
    for (size_t i = 0; i < header; i++) {
        if (!may_be_title(&rows[i], &rows[header])) {
            return false;
        }
    }
    return true;
}

/* The first of the rows with the most known names; but a title may be a column's name too. */
static size_t find_by_names(const VvRowShape *rows, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < MIN(count, MOST_TITLE_ROWS + 1); i++) {
        bool is_wider = rows[best].filled == 1 && rows[i].filled > 1;
        if (rows[i].known > rows[best].known || (rows[i].known == rows[best].known && is_wider)) {
            best = i;
        }
    }
    return best;
}

/* A row of words without gaps that is as wide as most rows below it. */
static bool is_like_header(const VvRowShape *rows, size_t count, size_t header) {
    if (rows[header].filled <= 1 || rows[header].numbers > 0 ||
        rows[header].filled < rows[header].extent) {
        return false;
    }
    size_t fitting = 0;
    for (size_t i = header + 1; i < count; i++) {
        fitting += rows[i].extent > 1 && rows[i].extent <= rows[header].extent;
    }
    return 2 * fitting >= count - header - 1;
}

/* A preamble ends at a blank row, and none of its rows could be the table's: each is narrower, or
 * is a label with its value, such as "Account:" and "12-345". */
static bool is_below_preamble(const VvRowShape *rows, size_t header) {
    for (size_t i = 0; i < header; i++) {
        if (!rows[i].is_labelled && rows[i].filled > 1 && rows[i].extent >= rows[header].extent) {
            return false;
        }
    }
    return rows[header].follows_blank;
}

/* Without names to go by, the header is below a preamble, or below titles of one cell. */
static size_t find_by_shape(const VvRowShape *rows, size_t count) {
    for (size_t i = MIN(count - 1, MOST_TITLE_ROWS); i > 0; i--) {
        if (is_below_preamble(rows, i) && is_like_header(rows, count, i)) {
            return i;
        }
    }
    size_t header = 0;
    while (header < MIN(count, MOST_TITLE_ROWS) && rows[header].filled <= 1) {
        header++;
    }
    return header < count && is_like_header(rows, count, header) ? header : 0;
}

/* The upper rows of a header look like titles, so more must set those apart. */
static size_t find_tall_header(const VvRowShape *rows, size_t count) {
    size_t header = 0;
    for (size_t i = 0;
         i + 1 < MIN(count, MOST_TITLE_ROWS + 1) && (rows[i].filled <= 1 || rows[i].is_labelled);
         i++) {
        header = rows[i].is_unpadded || rows[i + 1].follows_blank ? i + 1 : header;
    }
    return header;
}

size_t vv_title_rows(const VvRowShape *rows, size_t count, size_t header_rows) {
    if (count == 0 || header_rows == 0) {
        return 0;
    }
    if (header_rows > 1) {
        return find_tall_header(rows, count);
    }
    size_t named = find_by_names(rows, count);
    if (rows[named].known == 0) {
        return find_by_shape(rows, count);
    }
    return has_only_titles_above(rows, named) ? named : 0;
}
