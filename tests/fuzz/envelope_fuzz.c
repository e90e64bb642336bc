/* Debezium's events, and their schemas. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    VvSource *source = fuzz_source("events.json", data, size);
    fuzz_read_whole(source, VV_WORDS("envelope", "debezium"));
    vv_source_close(source);
    return 0;
}
