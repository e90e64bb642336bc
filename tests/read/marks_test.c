#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "read/formats/csv/masks.h"

enum { MASKS = 50 };

static void every_marker_finds_the_same_bytes(G_GNUC_UNUSED void **state) {
    static const char alphabet[] = "\n\r\"',a\x8A\xA2";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    char bytes[MASKS * VV_MASK_BYTES + 1];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet)];
    }
    const char *text = bytes + 1; /* on no boundary */
    for (const VvMarker *marker = vv_markers(); *marker != NULL; marker++) {
        uint64_t masks[MASKS];
        (*marker)(text, MASKS, '\'', masks);
        for (size_t i = 0; i < sizeof bytes - 1; i++) {
            assert_int_equal(masks[i / VV_MASK_BYTES] >> i % VV_MASK_BYTES & 1,
                             text[i] == '\n' || text[i] == '\r' || text[i] == '\'');
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_marker_finds_the_same_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
