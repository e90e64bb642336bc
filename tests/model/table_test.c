#include "support.h"

#include "model/settings/settings.h"

TEST(stores_awkward_names_under_safe_ones) {
    g_autoptr(VvTable) table = wanted("columns: {_x: , c1: , RowID: , 'Unit price': }");
    g_autofree char *long_name = g_strnfill(61, 'x');
    vv_table_add_column(table, long_name);
    vv_table_settle(table, &table->settings, false);
    const char *expected[] = {"c1", "c2_1", "c3", "Unit price", "c5"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const VvColumn *column = table->columns->pdata[i];
        assert_string_equal(column->stored, expected[i]);
        assert_int_equal(column->number, i + 1);
    }
    assert_int_equal(table->key_kind, VV_KEY_OPEN);
}

TEST(steering_columns_are_stored_only_on_request) {
    g_autoptr(VvTable) table =
        loaded("key: [id, day], batch_column: day, time_column: ts, sequence: seq, "
               "delete_marker: {column: _change, values: removed}, "
               "columns: {ts: , _change: , seq: {on_change: overwrite}}");
    assert_null(vv_table_column(table, "ts")->stored);
    assert_null(vv_table_column(table, "_change")->stored);
    assert_non_null(vv_table_column(table, "seq")->stored);
    assert_non_null(vv_table_column(table, "day")->stored);
}

TEST(the_first_load_can_make_a_listed_column_steer) {
    g_autoptr(VvTable) table = wanted("key: id, columns: {ts: {type: timestamp}}");
    vv_table_settle(table, &table->settings, false);
    g_autoptr(VvSettings) settings = vv_settings_copy(&table->settings);
    VarveError error = {0};
    assert_true(vv_settings_take(settings, VV_OPT_TIME_COLUMN, "TS", &error));
    vv_table_settle(table, settings, true);
    assert_null(vv_table_column(table, "ts")->stored);
}

TEST(finds_a_key) {
    g_autoptr(VvTable) required = loaded("entity_column: e, columns: {a: , b: {required: true}}");
    assert_names(required->key, "b,e");
    g_autoptr(GPtrArray) partition = vv_table_partition(required);
    assert_names(partition, "e");
    g_autoptr(VvTable) all = loaded("sequence: n, on_change: ignore, columns: {a: , n: }");
    const VvColumn *later = vv_table_add_column(all, "b");
    vv_table_settle(all, &all->settings, true);
    assert_names(all->key, "a,b");
    assert_int_equal(vv_table_on_change(all, later), VV_ON_VERSION);
}

TEST(finds_each_of_many_columns) {
    g_autoptr(VvTable) table = vv_table_new("t");
    for (int i = 0; i < 2000; i++) {
        g_autofree char *name = g_strdup_printf("Größe %d", i);
        assert_null(vv_table_column(table, name));
        vv_table_add_column(table, name);
    }
    vv_table_settle(table, &table->settings, true);
    VarveError error = {0};
    assert_true(vv_table_check(table, &table->settings, &error));
    assert_int_equal(vv_table_column(table, "GRÖSSE 1999 ")->number, 2000);
}

TEST(stems_are_short_plain_and_distinct) {
    g_autofree char *long_name = g_strnfill(49, 'a');
    const char *names[] = {"order_line", "Order Line", "order-line", "注文", "1st", long_name};
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(VvTable) table = vv_table_new(names[i]);
        char *stem = vv_table_stem(table);
        assert_true(g_regex_match_simple("^[a-z][a-z0-9_]{0,47}$", stem, 0, 0));
        assert_true(g_hash_table_add(stems, stem));
    }
    assert_true(g_hash_table_contains(stems, "order_line"));
}

TEST(flags_change_settings) {
    g_autoptr(VvTable) table = vv_table_new("t");
    VvSettings *settings = &table->settings;
    VarveError error = {0};
    assert_true(vv_settings_take(settings, VV_OPT_TIME_ZONE, "UTC", &error));
    assert_true(vv_settings_take(settings, VV_OPT_DELETE_MARKER, "op=D,X", &error));
    assert_string_equal(settings->marker_column, "op");
    assert_names(settings->marker_values, "D,X");
    assert_true(vv_settings_take(settings, VV_OPT_MAX_DELETES, "0", &error));
    assert_int_equal(settings->max_deletes.kind, VV_LIMIT_COUNT);
    assert_false(vv_settings_take(settings, VV_OPT_DELETE_MARKER, "op", &error));
    assert_false(vv_settings_take(settings, VV_OPT_MAX_DELETES, "-1", &error));
    assert_false(vv_settings_take(settings, VV_OPT_BAD_ROWS, "rejct", &error));
    assert_int_equal(error.status, VARVE_USAGE);
    assert_string_equal(error.message, "--bad-rows cannot be \"rejct\"");
}

TEST(suggests_the_nearest_table) {
    g_autoptr(VvModel) model = parse("tables: {customer: , customer_keys: {schema: other}}");
    VarveError error = {0};
    assert_null(vv_model_need_table(model, "custmer", &error));
    assert_string_equal(error.hint, "did you mean customer?");
    vv_model_put_table(model, vv_table_new("CUSTOMER"));
    assert_int_equal(model->tables->len, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stores_awkward_names_under_safe_ones),
        cmocka_unit_test(steering_columns_are_stored_only_on_request),
        cmocka_unit_test(the_first_load_can_make_a_listed_column_steer),
        cmocka_unit_test(finds_a_key),
        cmocka_unit_test(finds_each_of_many_columns),
        cmocka_unit_test(stems_are_short_plain_and_distinct),
        cmocka_unit_test(flags_change_settings),
        cmocka_unit_test(suggests_the_nearest_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
