/* A compressed file or an archive, from its first bytes to its members. */
#include <string.h>

#include "fuzz.h"
#include "source/files/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(VvSource) packed = fuzz_source("input", data, size);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)vv_source_close);
    VarveError error = {0};
    bool is_archive = false;
    if (!vv_source_unpack(packed, size % 2 == 0 ? "*.csv" : NULL, sources, &is_archive, &error)) {
        REQUIRE(error.status == VARVE_REFUSED && *error.message != '\0');
        return 0;
    }
    REQUIRE(is_archive ? sources->len > 0 : sources->len == 1);
    for (guint i = 0; i < sources->len; i++) {
        const char *label = ((const VvSource *)sources->pdata[i])->label;
        REQUIRE(g_utf8_validate(label, -1, NULL) && strstr(label, "/../") == NULL);
    }
    return 0;
}
