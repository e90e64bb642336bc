/* What the formats share: building a header, and finding it below any titles. */
#include "read/formats/formats.h"

#include <string.h>

#include "base/text.h"

enum { MOST_TITLE_ROWS = 30, MOST_TITLE_CELLS = 3, LONGEST_NAME = 1024 };

VvField *vv_header_add(VvHeader *header, VvSlice name) {
    VvField field = {.name = g_strndup(name.text != NULL ? name.text : "", name.length)};
    g_strstrip(field.name);
    g_array_append_val(header->fields, field);
    return &g_array_index(header->fields, VvField, header->fields->len - 1);
}

VvOk vv_check_column_count(const VvSource *source, size_t count, VarveError *error) {
    if (count <= VV_MAX_COLUMNS) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has %zu columns, and the limit is 2,000", source->name,
            count);
    return vv_hint(error, "check that its lines are ended, or split it into narrower tables");
}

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

VvRowShape vv_row_shape(const VvSlice *cells, size_t count, GHashTable *known_names) {
    VvRowShape shape = {0};
    for (size_t i = 0; i < count; i++) {
        if (cells[i].text != NULL && !holds_only(cells[i], " \t")) {
            shape.filled++;
            shape.extent = i + 1;
            shape.numbers += holds_only(cells[i], "0123456789 +-.,:/%");
            shape.known += is_known(cells[i], known_names);
        }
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

/* Without names to go by, a title has one cell, and the header is a row of words without gaps
 * that is as wide as most rows below it. */
static size_t find_by_shape(const VvRowShape *rows, size_t count) {
    size_t header = 0;
    while (header < MIN(count, MOST_TITLE_ROWS) && rows[header].filled <= 1) {
        header++;
    }
    if (header == count || rows[header].filled <= 1 || rows[header].numbers > 0 ||
        rows[header].filled < rows[header].extent) {
        return 0;
    }
    size_t fitting = 0;
    for (size_t i = header + 1; i < count; i++) {
        fitting += rows[i].extent > 1 && rows[i].extent <= rows[header].extent;
    }
    return 2 * fitting >= count - header - 1 ? header : 0;
}

size_t vv_title_rows(const VvRowShape *rows, size_t count) {
    if (count == 0) {
        return 0;
    }
    size_t named = find_by_names(rows, count);
    if (rows[named].known == 0) {
        return find_by_shape(rows, count);
    }
    return has_only_titles_above(rows, named) ? named : 0;
}
