#include "read/formats/xlsx/sheet.h"

#include "base/text.h"

enum { LISTED_SHEETS = 12 };

typedef enum { NUMBER, SHARED, INLINE, FORMULA_TEXT, BOOLEAN, ERROR, ISO_DATE, UNKNOWN } CellType;

typedef struct {
    guint column;
    CellType type;
    VvNumberFormat format;
    bool has_value, has_formula;
} Cell;

typedef struct {
    const VvWorkbook *book;
    VvMapped *rows; /* NULL to stop at the first value */
    GArray *merges;
    VarveError *error;
    bool has_data;

    bool in_data, in_row, in_cell, in_value, in_formula;
    VvSheetRow row;
    bool row_is_blank; /* it holds nothing but spaces */
    GString *stored_cells;
    guint next_column;
    Cell cell;
    VvRichText value;
    GString *formula;
} Reader;

static bool is(const char *name, const char *wanted) {
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static bool refuse_row(const Reader *reader, const char *fault) {
    return vv_package_damaged(reader->book->package, reader->error, "row %u %s", reader->row.number,
                              fault);
}

static VvOk check_row_size(const Reader *reader, size_t more_bytes) {
    if (reader->row.text_bytes + more_bytes <= VV_MAX_RECORD_BYTES) {
        return true;
    }
    vv_fail(reader->error, VARVE_REFUSED, "%s, line %u: the row is beyond the limit of 64 MiB",
            vv_package_name(reader->book->package), reader->row.number);
    return vv_hint(reader->error, "shorten its cells");
}

static VvOk start_row(Reader *reader, const char **attributes) {
    const char *given = vv_xml_attribute(attributes, "r");
    guint number = reader->row.number + 1;
    if (given != NULL && !vv_xml_count(given, &number)) {
        return refuse_row(reader, "is followed by one without a valid number");
    }
    reader->row = (VvSheetRow){.number = number};
    reader->next_column = 0;
    reader->in_row = reader->row_is_blank = true;
    g_string_truncate(reader->stored_cells, 0);
    return true;
}

static VvOk end_row(Reader *reader) {
    const GString *cells = reader->stored_cells;
    reader->in_row = false;
    reader->row.stored_bytes = (uint32_t)cells->len;
    return reader->row_is_blank ||
           (vv_mapped_append(reader->rows, &reader->row, sizeof reader->row, reader->error) &&
            vv_mapped_append(reader->rows, cells->str, cells->len, reader->error));
}

/* Of a reference such as AB12, from 0. Beyond the sheet if it is malformed. */
static guint column_of(const char *reference) {
    guint number = 0;
    for (; g_ascii_isalpha(*reference) && number <= VV_SHEET_COLUMNS; reference++) {
        number = number * 26 + (guint)((*reference | 0x20) - 'a' + 1);
    }
    return number > 0 ? number - 1 : VV_SHEET_COLUMNS;
}

static CellType type_of(const char *name) {
    static const char *const names[] = {"n", "s", "inlineStr", "str", "b", "e", "d"};
    CellType type = NUMBER;
    while (name != NULL && name[0] != '\0' && type < UNKNOWN && !is(name, names[type])) {
        type++;
    }
    return type;
}

static VvOk start_cell(Reader *reader, const char **attributes) {
    const char *reference = vv_xml_attribute(attributes, "r");
    Cell cell = {.column = reference != NULL ? column_of(reference) : reader->next_column,
                 .type = type_of(vv_xml_attribute(attributes, "t"))};
    if (cell.column >= VV_SHEET_COLUMNS) {
        return refuse_row(reader, "has a cell outside columns A to XFD; the limit is 2,000");
    }
    if (cell.column < reader->next_column) {
        return refuse_row(reader, "has a cell twice or out of order");
    }
    const GArray *styles = reader->book->styles;
    guint style = 0;
    vv_xml_count(vv_xml_attribute(attributes, "s"), &style);
    if (style < styles->len) {
        cell.format = g_array_index(styles, VvNumberFormat, style);
    }
    reader->cell = cell;
    reader->next_column = cell.column + 1;
    reader->in_cell = true;
    g_string_truncate(reader->value.text, 0);
    return true;
}

static VvOk store(Reader *reader, VvStoredCell cell, VvSlice text) {
    if (text.length == 0) {
        return true;
    }
    if (reader->row_is_blank && vv_slice_strip(text).text != NULL) {
        reader->row_is_blank = false;
        reader->has_data = true;
    }
    if ((reader->rows == NULL && reader->has_data) || !check_row_size(reader, text.length)) {
        return false;
    }
    cell.column = (uint16_t)reader->cell.column;
    reader->row.cell_count++;
    reader->row.text_bytes += (uint32_t)text.length;
    g_string_append_len(reader->stored_cells, (const char *)&cell, sizeof cell);
    if (!cell.is_shared) {
        g_string_append_len(reader->stored_cells, text.text, (gssize)text.length);
    }
    return true;
}

static VvOk store_own(Reader *reader, VvCellKind kind, const GString *text) {
    VvStoredCell cell = {.kind = (uint8_t)kind, .length_or_index = (uint32_t)text->len};
    return store(reader, cell, (VvSlice){text->str, text->len});
}

static VvOk store_shared(Reader *reader) {
    VvStoredCell cell = {.kind = VV_CELL_TEXT, .is_shared = true};
    VvSlice text;
    if (!vv_xml_count(reader->value.text->str, &cell.length_or_index) ||
        !vv_shared_string(&reader->book->strings, cell.length_or_index, &text)) {
        return refuse_row(reader, "refers to a shared string that is not there");
    }
    return store(reader, cell, text);
}

static VvCellKind spell(const Reader *reader, GString *value) {
    switch (reader->cell.type) {
    case NUMBER:
        return vv_spell_number(value, reader->cell.format, reader->book->counts_from_1904);
    case ISO_DATE:
        return vv_spell_iso_date(value, reader->cell.format);
    case BOOLEAN:
        return vv_spell_boolean(value);
    case ERROR:
        return VV_CELL_ERROR;
    default:
        return VV_CELL_MALFORMED;
    }
}

static VvOk end_cell(Reader *reader) {
    const Cell *cell = &reader->cell;
    GString *value = reader->value.text;
    bool is_text = cell->type == INLINE || cell->type == FORMULA_TEXT;
    reader->in_cell = false;
    if (!is_text) {
        g_string_truncate(value, strlen(g_strstrip(value->str)));
    }
    /* Only a formula that gives text can have an empty result. */
    if (cell->has_formula && (is_text ? !cell->has_value : value->len == 0)) {
        return store_own(reader, VV_CELL_UNCALCULATED, reader->formula);
    }
    if (is_text || value->len == 0) {
        return store_own(reader, VV_CELL_TEXT, value);
    }
    return cell->type == SHARED ? store_shared(reader)
                                : store_own(reader, spell(reader, value), value);
}

static void start_in_cell(Reader *reader, const char *name) {
    if (is(name, "v") || is(name, "is")) {
        reader->in_value = name[0] == 'v';
        reader->cell.has_value = true;
        if (!reader->in_value) {
            reader->cell.type = INLINE;
        }
        g_string_truncate(reader->value.text, 0);
    } else if (is(name, "f")) {
        reader->in_formula = reader->cell.has_formula = true;
        g_string_assign(reader->formula, "=");
    } else {
        vv_rich_text_start(&reader->value, name);
    }
}

/* Of a range such as B2:B5. */
static void note_merge(const Reader *reader, const char *range) {
    if (range != NULL) {
        const guint row = (guint)g_ascii_strtoull(range + strcspn(range, "0123456789"), NULL, 10);
        g_array_append_val(reader->merges, row);
    }
}

static VvOk on_start(void *data, const char *name, const char **attributes) {
    Reader *reader = data;
    if (reader->in_cell) {
        start_in_cell(reader, name);
    } else if (reader->in_row) {
        return is(name, "c") ? start_cell(reader, attributes)
                             : !is(name, "row") || refuse_row(reader, "holds another row");
    } else if (reader->in_data && is(name, "row")) {
        return start_row(reader, attributes);
    } else if (is(name, "sheetData")) {
        reader->in_data = true;
    } else if (reader->merges != NULL && is(name, "mergeCell")) {
        note_merge(reader, vv_xml_attribute(attributes, "ref"));
    }
    return true;
}

static VvOk on_end(void *data, const char *name) {
    Reader *reader = data;
    if (reader->in_value) {
        vv_xlsx_unescape(reader->value.text, 0);
    }
    reader->in_value = reader->in_formula = false;
    if (reader->in_cell) {
        vv_rich_text_end(&reader->value, name);
        return !is(name, "c") || end_cell(reader);
    }
    if (reader->in_row) {
        return !is(name, "row") || end_row(reader);
    }
    reader->in_data &= !is(name, "sheetData");
    return true;
}

static VvOk on_text(void *data, VvSlice text) {
    Reader *reader = data;
    if (!reader->in_value && !reader->in_formula && !reader->value.in_run) {
        return true;
    }
    GString *target = reader->in_formula ? reader->formula : reader->value.text;
    g_string_append_len(target, text.text, (gssize)text.length);
    return check_row_size(reader, target->len);
}

static VvOk parse(Reader *reader, const VvSheet *sheet) {
    static const VvXmlHandlers handlers = {on_start, on_end, on_text};
    reader->stored_cells = g_string_new(NULL);
    reader->value.text = g_string_new(NULL);
    reader->formula = g_string_new(NULL);
    bool is_parsed = sheet->part == NULL || vv_package_parse(reader->book->package, sheet->part,
                                                             &handlers, reader, reader->error);
    g_string_free(reader->stored_cells, TRUE);
    g_string_free(reader->value.text, TRUE);
    g_string_free(reader->formula, TRUE);
    return is_parsed;
}

VvOk vv_sheet_read(const VvWorkbook *book, const VvSheet *sheet, VvMapped *rows, GArray *merges,
                   VarveError *error) {
    Reader reader = {.book = book, .rows = rows, .merges = merges, .error = error};
    return parse(&reader, sheet) && vv_mapped_map(rows, error);
}

/* Reads only as far as the first value. */
static VvOk look_for_data(const VvWorkbook *book, const VvSheet *sheet, bool *has_data,
                          VarveError *error) {
    Reader reader = {.book = book, .error = error};
    bool is_parsed = parse(&reader, sheet);
    *has_data = reader.has_data;
    return is_parsed || reader.has_data;
}

static void hint_at_sheets(const VvWorkbook *book, VarveError *error) {
    g_autoptr(GString) list = g_string_new(NULL);
    guint number = 0;
    for (guint i = 0; i < MIN(book->sheets->len, LISTED_SHEETS); i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        g_autofree char *shown = vv_excerpt(sheet->name, -1);
        g_string_append(list, i > 0 ? ", " : "");
        if (sheet->is_hidden) {
            g_string_append_printf(list, "%s (hidden)", shown);
        } else {
            g_string_append_printf(list, "%u %s", ++number, shown);
        }
    }
    vv_hint(error, "pass --sheet with a name or number: %s%s", list->str,
            book->sheets->len > LISTED_SHEETS ? ", ..." : "");
}

static const VvSheet *find_sheet(const VvWorkbook *book, const char *wanted) {
    guint wanted_number = 0;
    bool is_number = vv_xml_count(wanted, &wanted_number);
    const VvSheet *numbered = NULL;
    const VvSheet *named = NULL;
    guint number = 0;
    for (guint i = 0; i < book->sheets->len; i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        if (g_str_equal(sheet->name, wanted) ||
            (named == NULL && vv_name_equal(sheet->name, wanted))) {
            named = sheet;
        }
        if (is_number && !sheet->is_hidden && ++number == wanted_number) {
            numbered = sheet;
        }
    }
    return named != NULL ? named : numbered;
}

static const VvSheet *only_one_with_data(const VvWorkbook *book, VarveError *error) {
    const VvSheet *chosen = NULL;
    guint count = 0;
    for (guint i = 0; i < book->sheets->len && count < 2; i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        bool has_data = false;
        if (!sheet->is_hidden && !look_for_data(book, sheet, &has_data, error)) {
            return NULL;
        }
        if (has_data) {
            chosen = sheet;
            count++;
        }
    }
    if (count == 1) {
        return chosen;
    }
    vv_fail(error, VARVE_REFUSED, "%s %s", vv_package_name(book->package),
            count == 0 ? "is empty: no visible sheet has data" : "has several sheets with data");
    if (book->sheets->len > 1) {
        hint_at_sheets(book, error);
    } else {
        vv_hint(error, "check the export; an extract without rows still needs its header");
    }
    return NULL;
}

const VvSheet *vv_sheet_choose(const VvWorkbook *book, const char *wanted, VarveError *error) {
    if (wanted == NULL) {
        return only_one_with_data(book, error);
    }
    const VvSheet *sheet = find_sheet(book, wanted);
    if (sheet == NULL) {
        g_autofree char *shown = vv_excerpt(wanted, -1);
        vv_fail(error, VARVE_REFUSED, "%s has no sheet %s", vv_package_name(book->package), shown);
        hint_at_sheets(book, error);
    }
    return sheet;
}
