/* A text file of any encoding and layout, as CSV or JSON, from detection to its cells. */
#include <string.h>

#include "fuzz.h"
#include "source/files/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= 4 && memcmp(data, "PAR1", 4) == 0) {
        return 0; /* DuckDB parses that */
    }
    VvSource *source = fuzz_source("input", data, size);
    VarveError error = {0};
    if (vv_source_decode(source, NULL, &error)) {
        fuzz_read_in_layouts(source);
    }
    vv_source_close(source);
    return 0;
}
