/* What the fuzz targets share. Each NAME_fuzz.c defines libFuzzer's entry, and aborts on
 * a finding. */
#ifndef VV_TESTS_FUZZ_H
#define VV_TESTS_FUZZ_H

#include "read/part.h"

/* NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) g_assert(condition)

/* A source that holds these bytes. */
VvSource *fuzz_source(const char *name, const void *bytes, size_t size);
/* Reads every record, and checks that each cell is text. A refusal must have a message. */
void fuzz_read_whole(VvSource *source, VvOptions read);
/* The same with each of a few layouts, which between them use every setting of `read`. */
void fuzz_read_in_layouts(VvSource *source);

#endif
