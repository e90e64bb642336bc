#include "fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/system/system.h"

VvSource *fuzz_source(const char *name, const void *bytes, size_t size) {
    static VvMonitor monitor;
    VvSource *source = g_new(VvSource, 1);
    *source = (VvSource){.name = g_strdup(name),
                         .label = g_strdup(name),
                         .descriptor = memfd_create(name, MFD_CLOEXEC),
                         .size = (int64_t)size,
                         .monitor = &monitor};
    REQUIRE(vv_write_all(source->descriptor, bytes, size));
    struct stat status;
    REQUIRE(fstat(source->descriptor, &status) == 0);
    source->modified = status.st_mtim;
    return source;
}

static bool read_batch(const VvPart *part, void *batch, size_t records, VarveError *error) {
    const size_t width = part->header.width;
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

/* With a key, and columns that reach into nested values. */
static VvTable *new_table(void) {
    VvTable *table = vv_table_new("t");
    g_ptr_array_add(table->key, g_strdup("id"));
    vv_table_add_column(table, "x")->from = g_strdup("at.0");
    vv_table_add_column(table, "name")->from = g_strdup("more.name");
    return table;
}

void fuzz_read_whole(VvSource *source, VvOptions read) {
    VarveError error = {0};
    g_autoptr(VvFileLayout) reading = vv_file_layout_new(read, &error);
    g_autoptr(VvTable) table = new_table();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) known_rows = g_ptr_array_new();
    g_autoptr(GPtrArray) unchanged = g_ptr_array_new();
    g_ptr_array_add(unchanged, "same");
    g_hash_table_add(names, "id");
    g_ptr_array_add(known_rows, "data");
    const VvExpected expected = {.reading = reading,
                                 .table = table,
                                 .unchanged = unchanged,
                                 .known_names = names,
                                 .known_rows = known_rows};
    VvPart *part = reading != NULL ? vv_part_open(source, &expected, &error) : NULL;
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

void fuzz_read_in_layouts(VvSource *source) {
    const VvOptions layouts[] = {
        NULL,
        VV_WORDS("header", "0", "names", "id,v,w", "escape", "\\", "nulls", "\\N,NA"),
        VV_WORDS("header", "2", "trim", "true", "skip-footer", "2", "rows", "."),
        VV_WORDS("widths", "3,5,2", "trailer", "TRL\\W(\\d+)"),
        VV_WORDS("names", "id,v", "rows", "result.records", "skip-rows", "1"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        fuzz_read_whole(source, layouts[i]);
    }
}
