/* The records must be those of a plain walk over the bytes, whatever the size of the blocks. The
 * first byte chooses that size. */
#include <inttypes.h>
#include <string.h>

#include "fuzz.h"
#include "read/formats/csv/csv.h"

static void add_record(GString *records, int64_t line, const char *text, size_t length) {
    g_string_append_printf(records, "%" PRId64 " %zu:", line, length);
    g_string_append_len(records, text, (gssize)length);
}

static bool split(const VvSource *source, size_t block_bytes, GString *records) {
    VvCsvSplitter splitter = {source, {',', '"'}, block_bytes, .line = 1};
    g_auto(VvCsvBlock) block = {0};
    VarveError error = {0};
    while (vv_csv_split(&splitter, &block, SIZE_MAX, &error) && block.span_count > 0) {
        for (const VvCsvSpan *span = block.spans; span < block.spans + block.span_count; span++) {
            add_record(records, span->line, block.bytes + span->start, span->length);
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
} Cursor;

static bool is_at(const Cursor *cursor, const char *bytes) {
    return cursor->at < cursor->end && *cursor->at != '\0' && strchr(bytes, *cursor->at) != NULL;
}

static void advance(Cursor *cursor) {
    cursor->line += is_at(cursor, "\r\n");
    bool is_return = *cursor->at++ == '\r';
    cursor->at += is_return && is_at(cursor, "\n");
}

static bool pass_quotation(Cursor *cursor) {
    const int64_t line = cursor->line;
    for (cursor->at++; cursor->at < cursor->end; advance(cursor)) {
        if (is_at(cursor, "\"")) {
            cursor->at++;
            if (!is_at(cursor, "\"")) {
                return cursor->line == line || cursor->at == cursor->end || is_at(cursor, ",\r\n");
            }
        }
    }
    return false;
}

static bool walk(Cursor cursor, GString *records) {
    while (cursor.at < cursor.end) {
        const Cursor start = cursor;
        while (cursor.at < cursor.end && !is_at(&cursor, "\r\n")) {
            if (!is_at(&cursor, "\"") || (cursor.at > start.at && cursor.at[-1] != ',')) {
                advance(&cursor);
            } else if (!pass_quotation(&cursor)) {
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    VvSource *source = fuzz_source("input", data + 1, size - 1);
    g_autoptr(GString) expected = g_string_new("");
    bool is_sound = walk((Cursor){(const char *)data + 1, (const char *)data + size, 1}, expected);
    const size_t sizes[] = {(size_t)data[0] + 2, VV_CSV_BLOCK_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GString) records = g_string_new("");
        REQUIRE(split(source, sizes[i], records) == is_sound && g_string_equal(records, expected));
    }
    vv_source_close(source);
    return 0;
}
