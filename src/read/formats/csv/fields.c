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

static const char *find_closing_quote(const char *start, const char *end, char quote,
                                      bool *has_doubled) {
    const char *found = find(start, end, quote);
    while (found + 1 < end && found[1] == quote) {
        *has_doubled = true;
        found = find(found + 2, end, quote);
    }
    return found;
}

static VvSlice undouble(VvSlice cell, char quote, char *target) {
    size_t length = 0;
    for (size_t i = 0; i < cell.length; i += cell.text[i] == quote ? 2 : 1) {
        target[length++] = cell.text[i];
    }
    return (VvSlice){target, length};
}

/* Returns the end of the field. */
static const char *read_quoted_field(const char *start, VvCsvDialect dialect, char *spare,
                                     size_t room, VvRecord *record) {
    const char *end = record->raw.text + record->raw.length;
    bool has_doubled = false;
    const char *closing = find_closing_quote(start + 1, end, dialect.quote, &has_doubled);
    if (closing + 1 == end || closing[1] == dialect.separator) {
        VvSlice cell = cell_between(start + 1, closing);
        add_cell(record, room, has_doubled ? undouble(cell, dialect.quote, spare) : cell);
        return closing + 1;
    }
    if (record->damage == NULL) {
        record->damage = "has text after its closing quote";
        record->damaged_cell = record->count;
    }
    const char *stop = find(closing, end, dialect.separator);
    add_cell(record, room, cell_between(start, stop));
    return stop;
}

void vv_csv_read_fields(const VvCsvBlock *block, const VvCsvSpan *span, VvCsvDialect dialect,
                        char *spare, size_t room, VvRecord *record) {
    const char *start = block->bytes + span->start;
    const char *end = start + span->length;
    *record = (VvRecord){.cells = record->cells,
                         .line = span->line,
                         .raw = {start, span->length},
                         .may_be_cut = vv_csv_may_be_cut(block, span)};
    if (!span->has_quoted_field) {
        read_unquoted_record(dialect.separator, room, record);
        return;
    }
    while (start <= end) {
        const char *stop = NULL;
        if (start < end && *start == dialect.quote) {
            stop = read_quoted_field(start, dialect, spare + (start - block->bytes), room, record);
        } else {
            stop = find(start, end, dialect.separator);
            add_cell(record, room, cell_between(start, stop));
        }
        start = stop + 1;
    }
}

size_t vv_csv_drop_empty_cells(VvRecord *record, VvCsvDialect dialect, size_t kept) {
    const char *text = record->raw.text;
    size_t end = record->raw.length;
    size_t old_count = record->count;
    while (record->count > kept) {
        if (end > 2 && text[end - 1] == dialect.quote && text[end - 2] == dialect.quote) {
            end -= 2;
        }
        if (text[--end] != dialect.separator) {
            break;
        }
        record->count--;
    }
    return old_count - record->count;
}
