/* Cuts one record that the splitter found into its cells. */
#include "read/formats/csv/splitter.h"

#include <string.h>

static inline VvSlice cell_between(const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    return (VvSlice){length == 0 ? NULL : start, length};
}

static inline void add_cell(VvRecord *record, size_t room, VvSlice cell) {
    if (record->count < room) {
        record->cells[record->count] = cell;
    }
    record->count++;
}

static void read_unquoted_record(char separator, size_t room, VvRecord *record) {
    const char *text = record->raw.text;
    size_t length = record->raw.length;
    const char *start = text;
    for (size_t base = 0; base < length; base += VV_MASK_BYTES) {
        uint64_t marks = vv_mask_within(vv_mask_of(text + base, separator), length - base);
        for (; marks != 0; marks &= marks - 1) {
            const char *end = text + base + __builtin_ctzll(marks);
            add_cell(record, room, cell_between(start, end));
            start = end + 1;
        }
    }
    add_cell(record, room, cell_between(start, text + length));
}

static const char *find(const char *start, const char *end, char wanted) {
    const char *found = start < end ? memchr(start, wanted, (size_t)(end - start)) : NULL;
    return found != NULL ? found : end;
}

static bool is_escapable(const VvCsvDialect *dialect, char byte) {
    return byte == dialect->quote || byte == dialect->escape || byte == dialect->separator ||
           byte == '\n' || byte == '\r';
}

/* Whether the byte at `at`, within quotes, only makes the next one plain text. */
static bool is_escape(const VvCsvDialect *dialect, const char *at, const char *end) {
    return at + 1 < end &&
           (*at == dialect->quote ? at[1] == dialect->quote
                                  : *at == dialect->escape && is_escapable(dialect, at[1]));
}

static const char *find_closing_quote(const char *at, const char *end, const VvCsvDialect *dialect,
                                      bool *has_escapes) {
    for (const char *quote = at - 1;; at += 2) {
        quote = quote < at ? find(at, end, dialect->quote) : quote;
        at = dialect->escape != VV_NO_CHARACTER ? find(at, quote, dialect->escape) : quote;
        if (is_escape(dialect, at, end)) {
            *has_escapes = true;
        } else if (at == quote) {
            return quote;
        }
    }
}

static VvSlice unescape(VvSlice cell, const VvCsvDialect *dialect, char *target) {
    const char *end = cell.text + cell.length;
    size_t length = 0;
    for (const char *at = cell.text; at < end; at++) {
        at += is_escape(dialect, at, end);
        target[length++] = *at;
    }
    return (VvSlice){target, length};
}

static const char *skip_spaces(const char *at, const char *end, const VvCsvDialect *dialect) {
    while (at < end && vv_csv_is_space(dialect, *at)) {
        at++;
    }
    return at;
}

/* Returns the end of the field. */
static const char *read_quoted_field(const char *start, const VvCsvDialect *dialect, char *spare,
                                     size_t room, VvRecord *record) {
    const char *end = record->raw.text + record->raw.length;
    bool has_escapes = false;
    const char *closing = find_closing_quote(start + 1, end, dialect, &has_escapes);
    const char *after = skip_spaces(closing + 1, end, dialect);
    if (after == end || *after == dialect->separator) {
        VvSlice cell = cell_between(start + 1, closing);
        add_cell(record, room, has_escapes ? unescape(cell, dialect, spare) : cell);
        return after;
    }
    if (record->damage == NULL) {
        record->damage = "has text after its closing quote";
        record->damaged_cell = record->count;
    }
    const char *stop = find(closing, end, dialect->separator);
    add_cell(record, room, cell_between(start, stop));
    return stop;
}

void vv_csv_read_fields(const VvBlock *block, const VvRecordSpan *span, const VvCsvDialect *dialect,
                        char *spare, size_t room, VvRecord *record) {
    const char *start = block->bytes + span->start;
    const char *end = start + span->length;
    *record = (VvRecord){.cells = record->cells,
                         .line = span->line,
                         .raw = {start, span->length},
                         .may_be_cut = vv_span_may_be_cut(block, span)};
    if (dialect->widths != NULL) {
        vv_csv_read_fixed(dialect->widths, room, record);
        return;
    }
    if (!span->has_quoted_field) {
        read_unquoted_record(dialect->separator, room, record);
        return;
    }
    while (start <= end) {
        const char *first = skip_spaces(start, end, dialect);
        const char *stop = NULL;
        if (first < end && *first == dialect->quote) {
            stop = read_quoted_field(first, dialect, spare + (first - block->bytes), room, record);
        } else {
            stop = find(start, end, dialect->separator);
            add_cell(record, room, cell_between(start, stop));
        }
        start = stop + 1;
    }
}

size_t vv_csv_drop_empty_cells(VvRecord *record, const VvCsvDialect *dialect, size_t kept) {
    const char *text = record->raw.text;
    size_t end = record->raw.length;
    size_t old_count = record->count;
    while (record->count > kept && dialect->widths == NULL) {
        while (end > 1 && vv_csv_is_space(dialect, text[end - 1])) {
            end--;
        }
        if (end > 2 && text[end - 1] == dialect->quote && text[end - 2] == dialect->quote) {
            end -= 2;
        }
        if (text[--end] != dialect->separator) {
            break;
        }
        record->count--;
    }
    return old_count - record->count;
}
