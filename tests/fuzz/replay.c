/* Stands in for libFuzzer: runs a target on each file of its corpus, and reports in TAP. */
#include <stdio.h>

#include "fuzz.h"

int main(int argc, char **argv) {
    g_autoptr(GDir) corpus = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    int count = 0;
    for (const char *name = NULL; corpus != NULL && (name = g_dir_read_name(corpus)) != NULL;) {
        g_autofree char *path = g_build_filename(argv[1], name, NULL);
        g_autofree char *bytes = NULL;
        gsize size = 0;
        REQUIRE(g_file_get_contents(path, &bytes, &size, NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
        printf("ok %d %s\n", ++count, name);
    }
    return count > 0 ? 0 : 1;
}
