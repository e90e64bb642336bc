#include "cli/formats/table_cells.h"

#include <string.h>

#include "cli/terminal.h"

#define OLD_PREFIX "_old_"

enum { CHANGE_COLUMNS = 2 /* _change and _changed, which come first */ };

static bool is_listed(const char *const *names, const char *name) {
    return names != NULL && g_strv_contains(names, name);
}

static int find_old_column(const VarveRows *rows, size_t first_old, const char *name) {
    g_autofree char *old_name = g_strconcat(OLD_PREFIX, name, NULL);
    for (size_t column = first_old; column < varve_rows_width(rows); column++) {
        if (g_str_equal(varve_rows_name(rows, column), old_name)) {
            return (int)column;
        }
    }
    return NO_COLUMN;
}

GArray *table_columns(const VarveRows *rows, const TableStyle *style) {
    size_t width = varve_rows_width(rows);
    size_t first_old = style->shows_changes ? (width + CHANGE_COLUMNS) / 2 : width;
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    size_t after_old = style->shows_changes ? 2 * first_old - CHANGE_COLUMNS : width; /* _at */
    for (size_t source = 0; source < width; source++) {
        if (source >= first_old && source < after_old) {
            continue;
        }
        const char *name = varve_rows_name(rows, source);
        VarveType type = varve_rows_type(rows, source);
        TableColumn column = {
            .source = source,
            .old_source = find_old_column(rows, first_old, name),
            .is_number = type_is_number(type),
            .is_text = type == VARVE_TEXT || type == VARVE_JSON || type == VARVE_BINARY,
            .is_minor = is_listed(style->minor, name),
            .is_shown = true,
        };
        if (!is_listed(style->hidden, name)) {
            g_array_append_val(columns, column);
        }
    }
    return columns;
}

static TableRow *table_row_new(const GArray *columns) {
    TableRow *row = g_new0(TableRow, 1);
    row->cells = g_new0(char *, columns->len + 1);
    return row;
}

static void set_cell(TableRow *row, guint place, GString *text) {
    row->bytes += text->allocated_len;
    row->cells[place] = g_string_free(text, FALSE);
}

TableRow *table_header(const VarveRows *rows, const GArray *columns) {
    TableRow *row = table_row_new(columns);
    for (guint i = 0; i < columns->len; i++) {
        const char *name = varve_rows_name(rows, g_array_index(columns, TableColumn, i).source);
        GString *cell = g_string_new("");
        append_visible(cell, name, strlen(name), ON_ONE_LINE);
        set_cell(row, i, cell);
    }
    return row;
}

static void append_value(GString *cell, const VarveRows *rows, size_t source, const char *null) {
    size_t length = 0;
    const char *text = varve_rows_text(rows, source, &length);
    if (text == NULL) {
        g_string_append(cell, null);
    } else if (length == 0) {
        g_string_append(cell, "\"\"");
    } else {
        append_visible(cell, text, length, ON_ONE_LINE);
    }
}

static bool values_differ(const VarveRows *rows, size_t one, size_t other) {
    size_t length = 0;
    size_t other_length = 0;
    const char *text = varve_rows_text(rows, one, &length);
    const char *other_text = varve_rows_text(rows, other, &other_length);
    if (text == NULL || other_text == NULL) {
        return text != other_text;
    }
    return length != other_length || memcmp(text, other_text, length) != 0;
}

static const char *change_style(const char *change) {
    if (change == NULL) {
        return NULL;
    }
    if (g_str_equal(change, "changed")) {
        return STYLE_YELLOW;
    }
    return g_str_equal(change, "added") ? STYLE_GREEN : STYLE_RED;
}

TableRow *table_row(const VarveRows *rows, const GArray *columns, const TableStyle *style) {
    const char *change = style->shows_changes ? varve_rows_text(rows, 0, NULL) : NULL;
    bool is_changed = g_strcmp0(change, "changed") == 0;
    TableRow *row = table_row_new(columns);
    row->style = change_style(change);
    for (guint i = 0; i < columns->len; i++) {
        const TableColumn *column = &g_array_index(columns, TableColumn, i);
        GString *cell = g_string_new("");
        if (is_changed && column->old_source != NO_COLUMN &&
            values_differ(rows, (size_t)column->old_source, column->source)) {
            append_value(cell, rows, (size_t)column->old_source, "NULL");
            g_string_append(cell, " → ");
            append_value(cell, rows, column->source, "NULL");
        } else {
            append_value(cell, rows, column->source, "");
        }
        set_cell(row, i, cell);
    }
    return row;
}

void table_row_free(TableRow *row) {
    g_strfreev(row->cells);
    g_free(row);
}
