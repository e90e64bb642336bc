/* The aligned table. Columns are sized on the first rows and the rest streams, so a longer value
 * further down widens its column from there on. Only a terminal ever gets shortened values. */
#include <string.h>

#include "cli/console/console.h"
#include "cli/output/printer.h"

#define GAP "  "

enum {
    CHANGE_COLUMNS = 2, /* _change and _changed, which come first */
    NO_COLUMN = -1,
    GAP_WIDTH = sizeof GAP - 1,
    SAMPLE_ROWS = 1000,
    SAMPLE_BYTES = 8 * 1024 * 1024,
    NARROWEST_SHORTENED = 6,
    WIDEST_PADDED = 200, /* so that one huge value does not pad every other row to its size */
};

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

static bool is_listed(const char *const *names, const char *name) {
    return names != NULL && g_strv_contains(names, name);
}

/* An array of TableColumn, each shown and of width 0. */
static GArray *table_columns(const VarveRows *rows, const TableStyle *style) {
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
        const bool has_old = style->shows_changes && source >= CHANGE_COLUMNS && source < first_old;
        TableColumn column = {
            .source = source,
            .old_source = has_old ? (int)(first_old + source - CHANGE_COLUMNS) : NO_COLUMN,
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

static TableRow *table_header(const VarveRows *rows, const GArray *columns) {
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

/* The current row. NULL shows as nothing, empty text as "", a changed value as `old → new`. */
static TableRow *table_row(const VarveRows *rows, const GArray *columns, const TableStyle *style) {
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

static void table_row_free(TableRow *row) {
    g_strfreev(row->cells);
    g_free(row);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableRow, table_row_free)

typedef struct {
    Printer *printer;
    const TableStyle *style;
    GArray *columns;
    size_t terminal_width; /* 0 without a terminal */
    bool has_colour;
} Table;

static TableColumn *column_at(const Table *table, guint place) {
    return &g_array_index(table->columns, TableColumn, place);
}

/* Reads the first rows into `sample`. True if more may follow. */
static bool read_sample(const Table *table, GPtrArray *sample) {
    for (size_t bytes = 0; sample->len < SAMPLE_ROWS && bytes < SAMPLE_BYTES;) {
        if (!printer_next(table->printer)) {
            return false;
        }
        TableRow *row = table_row(table->printer->rows, table->columns, table->style);
        bytes += row->bytes;
        g_ptr_array_add(sample, row);
    }
    return true;
}

static void hide_idle_columns(Table *table, const GPtrArray *sample) {
    for (guint i = 0; i < table->columns->len; i++) {
        TableColumn *column = column_at(table, i);
        column->is_shown = !column->is_minor;
        for (guint row = 0; row < sample->len && !column->is_shown; row++) {
            const char *cell = ((const TableRow *)sample->pdata[row])->cells[i];
            column->is_shown = *cell != '\0' && !(column->is_number && g_str_equal(cell, "0"));
        }
    }
}

static void widen_for(Table *table, const TableRow *row) {
    size_t limit = MAX(table->terminal_width, WIDEST_PADDED);
    for (guint i = 0; i < table->columns->len; i++) {
        TableColumn *column = column_at(table, i);
        size_t width = display_width(row->cells[i]);
        column->width = MAX(column->width, MIN(width, limit));
    }
}

/* The width of a line if no text column were wider than `cap`. */
static size_t line_width(const Table *table, size_t cap) {
    size_t total = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const TableColumn *column = column_at(table, i);
        if (column->is_shown) {
            total += total > 0 ? GAP_WIDTH : 0;
            total += column->is_text ? MIN(column->width, cap) : column->width;
        }
    }
    return total;
}

/* Shortens the widest text. Numbers and times stay whole: cut, they would read as other values. */
static void shorten_columns(Table *table) {
    size_t cap = table->terminal_width;
    while (cap > NARROWEST_SHORTENED && line_width(table, cap) > table->terminal_width) {
        cap--;
    }
    for (guint i = 0; i < table->columns->len; i++) {
        TableColumn *column = column_at(table, i);
        column->width = column->is_text ? MIN(column->width, cap) : column->width;
    }
}

/* Leaves out the last columns if shortening cannot make room for all. Returns how many. */
static guint fit_terminal(Table *table) {
    guint left_out = 0;
    for (guint i = table->columns->len;
         i > 1 && line_width(table, NARROWEST_SHORTENED) > table->terminal_width; i--) {
        left_out += column_at(table, i - 1)->is_shown;
        column_at(table, i - 1)->is_shown = false;
    }
    shorten_columns(table);
    return left_out;
}

static void append_spaces(GString *line, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(line, ' ');
    }
}

/* `style` is for the whole row and may be NULL. Padding is owed until text follows it, so that no
 * line ends in spaces. */
static VvOk print_row(Table *table, const TableRow *row, const char *style) {
    g_autoptr(GString) line = g_string_new("");
    size_t owed = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const TableColumn *column = column_at(table, i);
        if (!column->is_shown) {
            continue;
        }
        const char *text = row->cells[i];
        g_autofree char *shortened = NULL;
        if (table->terminal_width > 0 && column->is_text && display_width(text) > column->width) {
            text = shortened = shorten_to_width(text, MAX(column->width, 1));
        }
        size_t padding = column->width - MIN(column->width, display_width(text));
        owed += column->is_number ? padding : 0;
        if (*text != '\0') {
            const char *cell_style = i == 0 && row->style != NULL ? row->style : style;
            append_spaces(line, owed);
            append_styled(line, text, table->has_colour ? cell_style : NULL);
            owed = 0;
        }
        owed += GAP_WIDTH + (column->is_number ? 0 : padding);
    }
    g_string_append_c(line, '\n');
    return destination_write(table->printer->destination, line->str, line->len,
                             table->printer->error);
}

static VvOk print_heading(Table *table, const TableRow *header) {
    g_auto(GStrv) dashes = g_new0(char *, table->columns->len + 1);
    for (guint i = 0; i < table->columns->len; i++) {
        dashes[i] = g_strnfill(column_at(table, i)->width, '-');
    }
    return print_row(table, header, STYLE_BOLD) &&
           print_row(table, &(TableRow){.cells = dashes}, STYLE_DIM);
}

static VvOk print_remaining_rows(Table *table) {
    while (printer_next(table->printer)) {
        g_autoptr(TableRow) row = table_row(table->printer->rows, table->columns, table->style);
        widen_for(table, row);
        if (table->terminal_width > 0) {
            shorten_columns(table);
        }
        if (!print_row(table, row, NULL)) {
            return false;
        }
    }
    return printer_is_sound(table->printer);
}

static void note_left_out(guint count) {
    g_autofree char *note = g_strdup_printf("%u more %s not fit; a pipe or --format csv shows all",
                                            count, count == 1 ? "column does" : "columns do");
    console_note(note);
}

VvOk print_table(Printer *printer) {
    static const TableStyle plain = {0};
    const TableStyle *style = printer->style != NULL ? printer->style : &plain;
    FILE *stream = printer->destination->stream;
    g_autoptr(GArray) columns = table_columns(printer->rows, style);
    g_autoptr(TableRow) header = table_header(printer->rows, columns);
    g_autoptr(GPtrArray) sample = g_ptr_array_new_with_free_func((GDestroyNotify)table_row_free);
    Table table = {printer, style, columns, terminal_width(stream), terminal_wants_colour(stream)};

    bool has_more = read_sample(&table, sample);
    if (!printer_is_sound(printer)) {
        return false;
    }
    if (sample->len == 0 && style->needs_rows) {
        if (style->empty_note != NULL) {
            console_note(style->empty_note);
        }
        return true;
    }
    if (!has_more) {
        hide_idle_columns(&table, sample);
    }
    widen_for(&table, header);
    for (guint i = 0; i < sample->len; i++) {
        widen_for(&table, sample->pdata[i]);
    }
    guint left_out = table.terminal_width > 0 ? fit_terminal(&table) : 0;

    bool is_sound = print_heading(&table, header);
    for (guint i = 0; is_sound && i < sample->len; i++) {
        is_sound = print_row(&table, sample->pdata[i], NULL);
    }
    if (!is_sound || (has_more && !print_remaining_rows(&table))) {
        return false;
    }
    if (left_out > 0) {
        note_left_out(left_out);
    }
    return true;
}
