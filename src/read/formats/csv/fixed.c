/* Cuts one line into columns of fixed widths. */
#include "read/formats/csv/splitter.h"

/* Whether each character is one byte, and none a tab. Most lines are like that. */
static bool is_plain(VvSlice line) {
    uint64_t bits = 0;
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= line.length; i += sizeof word) {
        memcpy(&word, line.text + i, sizeof word);
        bits |= word;
    }
    for (; i < line.length; i++) {
        bits |= (unsigned char)line.text[i];
    }
    return (bits & UINT64_C(0x8080808080808080)) == 0 &&
           memchr(line.text, '\t', line.length) == NULL;
}

static size_t bytes_of(VvSlice text, size_t characters) {
    size_t length = 0;
    for (; length < text.length && characters > 0; characters--) {
        do {
            length++;
        } while (length < text.length && vv_utf8_is_continuation(text.text[length]));
    }
    return length;
}

static void add_cell(VvRecord *record, size_t room, VvSlice cell) {
    if (record->count < room) {
        record->cells[record->count] = vv_slice_strip(cell);
    }
    record->count++;
}

/* Editors drop the spaces at the end of a line, so a short one is whole, unless the file stops in
 * it before its last column. Text beyond that column is one cell too many. */
void vv_csv_read_fixed(const GArray *widths, size_t room, VvRecord *record) {
    VvSlice rest = record->raw;
    const bool plain = is_plain(rest);
    for (guint i = 0; i < widths->len && !(rest.length == 0 && record->may_be_cut); i++) {
        const size_t width = g_array_index(widths, size_t, i);
        const VvSlice cell = {rest.text, plain ? MIN(width, rest.length) : bytes_of(rest, width)};
        if (!plain && record->damage == NULL && i < room &&
            memchr(cell.text, '\t', cell.length) != NULL) {
            record->damage = "has a tab, whose width is not known";
            record->damaged_cell = i;
        }
        add_cell(record, room, cell);
        vv_skip(&rest, cell.length);
    }
    if (vv_slice_strip(rest).text != NULL) {
        add_cell(record, room, rest);
    }
}
