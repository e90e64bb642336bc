#include "support.h"

static const char files_table[] = "key: id, every: weekday, grace: 2 hours, "
                                  "source: {files: 'drop/*.csv', at: name, ready: .done}";

TEST(stores_a_file_source_and_a_schedule) {
    g_autoptr(VvTable) written = loaded(files_table);
    g_autofree char *text = vv_table_encode(written);
    g_autoptr(VvTable) table = vv_table_decode(text, &(VarveError){0});
    assert_string_equal(table->source.files, "drop/*.csv");
    assert_string_equal(table->source.ready, ".done");
    assert_int_equal(table->source.dating, VV_BY_NAME);
    assert_int_equal(table->schedule.every.unit, VV_WEEKDAY);
    assert_int_equal(vv_span_length(table->schedule.grace), 2 * G_TIME_SPAN_HOUR);
}

TEST(dates_files_by_mtime_unless_told) {
    g_autoptr(VvTable) table = wanted("source: {files: drop}");
    assert_int_equal(table->source.dating, VV_BY_MTIME);
}

TEST(refuses_a_bad_source_or_schedule) {
    const char *cases[][2] = {
        {"every: 0 days", "every"},
        {"every: daily", "every"},
        {"every: [1 day]", "every"},
        {"every: 1 day, grace: weekday", "grace"},
        {"source: {files: drop, at: 2024-01-01}", "at"},
        {"source: {files: ''}", "files"},
        {"source: {files: [a, b]}", "needs one value"},
        {"source: {files: drop, query: SELECT 1}", "either files or a query"},
        {"source: {ready: .done}", "but no files"},
        {"source: {files: drop, lookback: 1 hour}", "no watermark"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf("tables: {t: {%s}}", cases[i][0]);
        VarveError error = {0};
        assert_null(vv_model_parse(yaml, strlen(yaml), "varve.yml", &error));
        assert_int_equal(error.status, VARVE_USAGE);
        assert_holds(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stores_a_file_source_and_a_schedule),
        cmocka_unit_test(dates_files_by_mtime_unless_told),
        cmocka_unit_test(refuses_a_bad_source_or_schedule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
