/* Shared by the model's tests. */
#ifndef VV_TESTS_MODEL_SUPPORT_H
#define VV_TESTS_MODEL_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/text.h"
#include "model/difference/difference.h"
#include "model/document/document.h"

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

static inline void assert_holds(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}

static inline void assert_names(const GPtrArray *names, const char *expected) {
    g_autofree char *joined = vv_join(names, ",");
    assert_string_equal(joined, expected);
}

static inline VvModel *parse(const char *yaml) {
    VarveError error = {0};
    VvModel *model = vv_model_parse(yaml, strlen(yaml), "varve.yml", &error);
    assert_string_equal(error.message, "");
    return model;
}

/* The table t with these settings, as varve.yml wants it. */
static inline VvTable *wanted(const char *settings) {
    g_autofree char *yaml = g_strdup_printf("tables: {t: {%s}}", settings);
    g_autoptr(VvModel) model = parse(yaml);
    return vv_table_copy(vv_model_table(model, "t"));
}

/* The same table after a first load that brought every column. */
static inline VvTable *loaded(const char *settings) {
    VvTable *table = wanted(settings);
    vv_table_settle(table, &table->settings, true);
    for (guint i = 0; i < table->columns->len; i++) {
        ((VvColumn *)table->columns->pdata[i])->since_load = 1;
    }
    return table;
}

#endif
