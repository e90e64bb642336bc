/* A workbook. The input is its parts, with a form feed between them: a mutated zip file would
 * seldom get past its checksums. An input that starts as a zip file does is taken as it is. */
#include <string.h>
#include <zip.h>

#include "fuzz.h"

static const char *const PARTS[] = {
    "xl/worksheets/sheet1.xml",   "xl/sharedStrings.xml", "xl/styles.xml",      "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels", "_rels/.rels",          "[Content_Types].xml"};

static void add_parts(zip_t *archive, const uint8_t *next, const uint8_t *end) {
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS) && next < end; i++) {
        const uint8_t *border = memchr(next, '\f', (size_t)(end - next));
        size_t length = (size_t)((border != NULL ? border : end) - next);
        zip_int64_t index =
            zip_file_add(archive, PARTS[i], zip_source_buffer(archive, next, length, 0), 0);
        REQUIRE(zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0);
        next = border != NULL ? border + 1 : end;
    }
}

static VvSource *zipped(const uint8_t *data, size_t size) {
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(memory);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    add_parts(archive, data, data + size);
    zip_stat_t status;
    REQUIRE(zip_close(archive) == 0 && zip_source_stat(memory, &status) == 0 &&
            zip_source_open(memory) == 0);
    g_autofree char *bytes = g_malloc(status.size);
    REQUIRE(zip_source_read(memory, bytes, status.size) == (zip_int64_t)status.size);
    zip_source_close(memory);
    zip_source_free(memory);
    return fuzz_source("input.xlsx", bytes, status.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4) {
        return 0;
    }
    VvSource *source =
        memcmp(data, "PK\3\4", 4) == 0 ? fuzz_source("input.xlsx", data, size) : zipped(data, size);
    fuzz_read_in_layouts(source);
    vv_source_close(source);
    return 0;
}
