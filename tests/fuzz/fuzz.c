#include "fuzz.h"

#include <string.h>
#include <sys/mman.h>

#include "base/system/system.h"

VvSource *fuzz_source(const char *name, const void *bytes, size_t size) {
    static VvMonitor monitor;
    VvSource *source = g_new(VvSource, 1);
    *source = (VvSource){.name = g_strdup(name),
                         .descriptor = memfd_create(name, MFD_CLOEXEC),
                         .size = (int64_t)size,
                         .monitor = &monitor};
    REQUIRE(vv_write_all(source->descriptor, bytes, size));
    return source;
}

static bool read_batch(const VvPart *part, void *batch, size_t records, VarveError *error) {
    const size_t width = part->header.fields->len;
    g_autofree VvSlice *cells = g_new0(VvSlice, width + 1);
    for (size_t i = 0; i < records; i++) {
        VvRecord record = {.cells = cells};
        if (!part->format->next(batch, &record, error)) {
            return false;
        }
        for (size_t field = 0; field < MIN(record.count, width); field++) {
            const VvSlice cell = cells[field];
            REQUIRE(cell.text == NULL || memchr(cell.text, '\0', cell.length) != NULL ||
                    g_utf8_validate_len(cell.text, cell.length, NULL));
        }
    }
    return true;
}

void fuzz_read_whole(const VvSource *source) {
    VarveError error = {0};
    VvPart *part = vv_part_open(source, NULL, NULL, &error);
    bool is_read = part != NULL;
    if (is_read) {
        void *pass = part->format->pass_new(part->file);
        void *batch = part->format->batch_new(part->file);
        VvBatchSize size = {.records = 1};
        while (is_read && size.records > 0) {
            is_read = part->format->take(pass, batch, &size, &error) &&
                      read_batch(part, batch, size.records, &error);
        }
        part->format->batch_free(batch);
        part->format->pass_free(pass);
        vv_part_close(part);
    }
    REQUIRE(is_read || (error.status != VARVE_OK && *error.message != '\0'));
}
