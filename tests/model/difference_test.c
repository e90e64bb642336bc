#include "support.h"

/* Takes `applied`. `expected` has "+" before an addition, "~" for apply and "!" for impossible. */
static VvTable *reconcile(VvTable *applied, const char *settings, const char *expected) {
    g_autoptr(VvTable) next = wanted(settings);
    g_autoptr(GPtrArray) changes = vv_changes_new();
    VvTable *result = vv_table_reconcile(applied, next, changes);
    g_autoptr(GPtrArray) lines = vv_strings_new();
    for (guint i = 0; i < changes->len; i++) {
        const VvChange *change = changes->pdata[i];
        assert_true((change->why != NULL) == (change->kind == VV_IMPOSSIBLE));
        g_ptr_array_add(lines, g_strdup_printf("%c%s", "+~!"[change->kind], change -> what));
    }
    assert_names(lines, expected);
    vv_table_free(applied);
    return result;
}

static const char *const after_a_load[][3] = {
    {"key: id, columns: {a: }", "key: ID", ""},
    {"key: id, columns: {a: {type: date}}", "", ""},
    {"key: id, columns: {a: }", "columns: {A: {type: text}}, mode: full, time_zone: UTC", ""},
    {"key: id, entity_column: e", "key: id, entity_column: e", ""},
    {"columns: {id: {required: true}}", "key: id, columns: {id: {required: true}}", ""},
    {"key: id", "columns: {a: {type: date, required: true}}", "+new column"},
    {"columns: {a: }", "columns: {b: }", "+new column"},
    {"key: id", "columns: {id: {aliases: nr}}", "+aliases: not set -> [nr]"},
    {"key: id, columns: {id: {aliases: nr}}", "key: id", "~aliases: [nr] -> not set"},
    {"key: id", "columns: {id: {type: integer}}", "~type: text -> integer"},
    {"key: id, columns: {a: {on_change: ignore}}", "", "~on_change: ignore -> not set"},
    {"key: id", "mode: delta", "~mode: full -> delta"},
    {"key: id", "partition: id", "~partition: not set -> [id]"},
    {"columns: {a: }", "key: a", "~key: all columns -> the present columns only"},
    {"key: id, partition: id", "key: id", "!partition: [id] -> not set"},
    {"key: [a, b]", "key: [b, a]", "!key: [a, b] -> [b, a]"},
    {"columns: {a: , b: }", "key: a", "!key: [a, b] -> [a]"},
    {"key: id", "hash: md5", "!hash: sha256-128 -> md5"},
    {"key: id", "grain: day", "!grain: instant -> day"},
    {"key: id", "entity_column: id", "!entity_column: not set -> id"},
    {"key: ['a, b'], columns: {a: , b: }", "key: [a, b]", "!key: [\"a, b\"] -> [a, b]"},
    {"key: id, columns: {a: , b: }", "columns: {a: {aliases: b}}",
     "!aliases: add b,+aliases: not set -> [b]"},
};

TEST(sorts_changes_to_a_loaded_table) {
    for (size_t i = 0; i < G_N_ELEMENTS(after_a_load); i++) {
        const char *const *row = after_a_load[i];
        vv_table_free(reconcile(loaded(row[0]), row[1], row[2]));
    }
}

TEST(anything_goes_before_the_first_load) {
    VvTable *table = reconcile(NULL, "key: id, columns: {a: }", "+new table");
    assert_int_equal(vv_table_column(table, "id")->number, 1);
    vv_table_free(reconcile(table, "key: a, hash: md5, columns: {a: {type: date}}",
                            "+type: text -> date,+key: [id] -> [a],+hash: sha256-128 -> md5"));
}

TEST(a_renamed_column_keeps_its_storage) {
    g_autoptr(VvTable) table = reconcile(loaded("key: id, partition: id, columns: {a: }"),
                                         "key: nr, partition: nr, columns: {nr: {aliases: id}}",
                                         "+name: id -> nr,+aliases: not set -> [id]");
    const VvColumn *column = vv_table_column(table, "nr");
    assert_string_equal(column->stored, "id");
    assert_int_equal(column->number, 2);
    assert_int_equal(column->since_load, 1);
    assert_names(table->key, "nr");
}

TEST(another_format_clears_the_settled_one) {
    VvTable *table = loaded("key: a, columns: {a: {type: date}}");
    vv_table_column(table, "a")->settled_format = g_strdup("%d/%m/%Y");
    table = reconcile(table, "", "");
    assert_non_null(vv_table_column(table, "a")->settled_format);
    table = reconcile(table, "columns: {a: {format: '%m/%d/%Y'}}", "~format: not set -> %m/%d/%Y");
    assert_null(vv_table_column(table, "a")->settled_format);
    assert_int_equal(vv_table_column(table, "a")->type.kind, VARVE_DATE);
    vv_table_free(table);
}

TEST(a_column_that_steers_by_flag_stays_unstored) {
    VvTable *table = loaded("key: id, time_column: ts, columns: {ts: {type: timestamp}}");
    g_clear_pointer(&table->settings.time_column, g_free);
    table = reconcile(table, "columns: {ts: {type: timestamp}}", "");
    assert_null(vv_table_column(table, "ts")->stored);
    table = reconcile(table, "columns: {ts: {on_change: ignore}}", "~on_change: not set -> ignore");
    assert_string_equal(vv_table_column(table, "ts")->stored, "ts");
    vv_table_free(table);
}

TEST(a_new_column_stays_out_of_a_brought_tables_stand_in_key) {
    VvTable *table = loaded("columns: {a: , b: }");
    table->brought_by = g_strdup("crm");
    table = reconcile(table, "columns: {c: }", "+new column");
    assert_names(table->key, "a,b");
    assert_true(vv_table_is_keyless(table));
    assert_false(vv_table_is_key(table, vv_table_column(table, "c")));
    table = reconcile(table, "key: [a, b]", "~key: none -> the columns that stood in for one");
    vv_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_changes_to_a_loaded_table),
        cmocka_unit_test(anything_goes_before_the_first_load),
        cmocka_unit_test(a_renamed_column_keeps_its_storage),
        cmocka_unit_test(another_format_clears_the_settled_one),
        cmocka_unit_test(a_column_that_steers_by_flag_stays_unstored),
        cmocka_unit_test(a_new_column_stays_out_of_a_brought_tables_stand_in_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
