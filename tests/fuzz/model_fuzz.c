/* varve.yml. A model that is accepted must survive being printed, and being stored. */
#include <string.h>

#include "fuzz.h"
#include "model/document/document.h"

static void check_stored(const VvTable *table) {
    VarveError error = {0};
    g_autofree char *stored = vv_table_encode(table);
    g_autoptr(VvTable) read = vv_table_decode(stored, &error);
    if (read == NULL) {
        g_error("%s", error.message);
    }
    g_autofree char *again = vv_table_encode(read);
    REQUIRE(g_str_equal(stored, again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    VarveError error = {0};
    g_autoptr(VvModel) model =
        vv_model_parse(size > 0 ? (const char *)data : "", size, "varve.yml", &error);
    if (model == NULL) {
        REQUIRE(error.status == VARVE_USAGE);
        return 0;
    }
    for (guint i = 0; i < model->tables->len; i++) {
        check_stored(model->tables->pdata[i]);
    }
    g_autofree char *printed = vv_model_to_yaml(model);
    g_autoptr(VvModel) read = vv_model_parse(printed, strlen(printed), "printed.yml", &error);
    if (read == NULL) {
        g_error("%s in:\n%s", error.message, printed);
    }
    return 0;
}
