/* The JSON Schema names the same settings and choices as the model's reader. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "model/settings/settings.h"

static void expect_choices(const json_t *listed, const char *const *choices) {
    assert_int_equal(json_array_size(listed), g_strv_length((char **)choices));
    for (size_t i = 0; choices[i] != NULL; i++) {
        const json_t *choice = json_array_get(listed, i);
        const char *as_boolean = json_is_true(choice) ? "true" : "false";
        assert_string_equal(json_is_string(choice) ? json_string_value(choice) : as_boolean,
                            choices[i]);
    }
}

/* Returns how many settings there are. */
static size_t expect_settings(const json_t *properties, const VvSetting *settings) {
    size_t count = 0;
    for (const VvSetting *setting = settings; setting->name != NULL; setting++, count++) {
        const json_t *property = json_object_get(properties, setting->name);
        assert_non_null(property);
        const json_t *one = json_array_get(json_object_get(property, "anyOf"), 0);
        const char *const *choices = vv_setting_choices(setting);
        if (choices != NULL) {
            expect_choices(json_object_get(one != NULL ? one : property, "enum"), choices);
        }
    }
    return count;
}

static void the_schema_has_every_setting_and_no_other(G_GNUC_UNUSED void **state) {
    g_autofree char *folder = g_path_get_dirname(__FILE__);
    g_autofree char *path = g_build_filename(folder, "../../packaging/varve.schema.json", NULL);
    json_t *schema = json_load_file(path, JSON_REJECT_DUPLICATES, NULL);
    const json_t *definitions = json_object_get(schema, "definitions");
    const json_t *table = json_object_get(json_object_get(definitions, "table"), "properties");
    const json_t *column = json_object_get(json_object_get(definitions, "column"), "properties");
    /* A table also has `columns`. */
    assert_int_equal(json_object_size(table), expect_settings(table, vv_table_settings) +
                                                  expect_settings(table, vv_delivery_settings) + 1);
    assert_int_equal(json_object_size(column), expect_settings(column, vv_column_settings));
    const json_t *read = json_object_get(json_object_get(definitions, "read"), "properties");
    assert_int_equal(json_object_size(read), expect_settings(read, vv_read_settings));
    const json_t *source = json_object_get(json_object_get(definitions, "source"), "properties");
    assert_int_equal(json_object_size(source), expect_settings(source, vv_source_settings));
    expect_settings(json_object_get(schema, "properties"), vv_model_settings);
    json_decref(schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_schema_has_every_setting_and_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
