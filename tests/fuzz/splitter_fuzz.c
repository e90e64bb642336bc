/* The records must be those of a plain walk over the bytes, whatever the size of the blocks. The
 * first byte chooses that size, and each dialect is tried. */
#include <inttypes.h>
#include <string.h>

#include "fuzz.h"
#include "read/formats/csv/csv.h"

static void add_record(GString *records, int64_t line, const char *text, size_t length) {
    g_string_append_printf(records, "%" PRId64 " %zu:", line, length);
    g_string_append_len(records, text, (gssize)length);
}

/* Each record must also come apart into cells that lie within it, or within its own spare room. */
static void check_cells(const VvBlock *block, const VvRecordSpan *span,
                        const VvCsvDialect *dialect) {
    enum { ROOM = 8 };
    g_autofree char *spare = g_malloc(block->length);
    VvSlice cells[ROOM];
    VvRecord record = {.cells = cells};
    vv_csv_read_fields(block, span, dialect, spare, ROOM, &record);
    size_t bytes = 0;
    for (size_t i = 0; i < MIN(record.count, ROOM); i++) {
        bytes += cells[i].length + 1;
    }
    REQUIRE(record.count > 0 && bytes <= span->length + 1);
}

static bool split(const VvSource *source, VvCsvDialect dialect, size_t block_bytes,
                  GString *records) {
    VvCsvSplitter splitter = {source, dialect, block_bytes, .line = 1};
    g_auto(VvBlock) block = {0};
    VarveError error = {0};
    while (vv_csv_split(&splitter, &block, SIZE_MAX, &error) && block.span_count > 0) {
        for (const VvRecordSpan *span = block.spans; span < block.spans + block.span_count;
             span++) {
            add_record(records, span->line, block.bytes + span->start, span->length);
            check_cells(&block, span, &dialect);
        }
    }
    return error.status == VARVE_OK;
}

static bool is_blank(const char *text, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if ((at == 0 || text[at - 1] == ',') && at + 1 < length &&
            memcmp(text + at, "\"\"", 2) == 0) {
            at++;
        } else if (text[at] != ',' && text[at] != ' ' && text[at] != '\t') {
            return false;
        }
    }
    return true;
}

typedef struct {
    const char *at, *end;
    int64_t line;
    VvCsvDialect dialect;
} Cursor;

static bool is_at(const Cursor *cursor, const char *bytes) {
    return cursor->at < cursor->end && *cursor->at != '\0' && strchr(bytes, *cursor->at) != NULL;
}

static void advance(Cursor *cursor) {
    cursor->line += is_at(cursor, "\r\n");
    bool is_return = *cursor->at++ == '\r';
    cursor->at += is_return && is_at(cursor, "\n");
}

static Cursor past_spaces(Cursor cursor) {
    while (cursor.dialect.trims && is_at(&cursor, " \t")) {
        cursor.at++;
    }
    return cursor;
}

static bool pass_quotation(Cursor *cursor) {
    const int64_t line = cursor->line;
    for (cursor->at++; cursor->at < cursor->end; advance(cursor)) {
        if (cursor->dialect.escape != 0 && is_at(cursor, "\\") && cursor->at + 1 < cursor->end) {
            cursor->at++;
        } else if (is_at(cursor, "\"")) {
            cursor->at++;
            if (!is_at(cursor, "\"")) {
                const Cursor next = past_spaces(*cursor);
                return cursor->line == line || next.at == next.end || is_at(&next, ",\r\n");
            }
        }
    }
    return false;
}

static bool walk(Cursor cursor, GString *records) {
    while (cursor.at < cursor.end) {
        const Cursor start = cursor;
        while (cursor.at < cursor.end && !is_at(&cursor, "\r\n")) {
            const Cursor first = past_spaces(cursor);
            if (!is_at(&first, "\"") || (cursor.at > start.at && cursor.at[-1] != ',')) {
                advance(&cursor);
                continue;
            }
            cursor = first;
            if (!pass_quotation(&cursor)) {
                return false;
            }
        }
        if (!is_blank(start.at, (size_t)(cursor.at - start.at))) {
            add_record(records, start.line, start.at, (size_t)(cursor.at - start.at));
        }
        if (cursor.at < cursor.end) {
            advance(&cursor);
        }
    }
    return true;
}

static void compare(const VvSource *source, const uint8_t *data, size_t size,
                    VvCsvDialect dialect) {
    g_autoptr(GString) expected = g_string_new("");
    const Cursor start = {(const char *)data + 1, (const char *)data + size, 1, dialect};
    const bool is_sound = walk(start, expected);
    const size_t sizes[] = {(size_t)data[0] + 2, VV_CSV_BLOCK_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GString) records = g_string_new("");
        REQUIRE(split(source, dialect, sizes[i], records) == is_sound &&
                g_string_equal(records, expected));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    VvSource *source = fuzz_source("input", data + 1, size - 1);
    compare(source, data, size, (VvCsvDialect){.separator = ',', .quote = '"'});
    compare(source, data, size,
            (VvCsvDialect){.separator = ',', .quote = '"', .escape = '\\', .trims = true});
    vv_source_close(source);
    return 0;
}
