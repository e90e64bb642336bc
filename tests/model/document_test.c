#include "support.h"

static const char every_setting[] =
    "key: [id, region], schema: s, on_change: ignore, partition: region, entity_column: site, "
    "track: [source, contract], hash: md5, mode: delta, time_column: ts, batch_column: day, "
    "delete_marker: {column: op, values: [D, 1]}, sequence: seq, duplicates: last, "
    "max_deletes: 12.5%, bad_rows: reject, short_rows: pad, missing_columns: empty, "
    "time_zone: '+02:00', columns: {id: {type: 'decimal(12,2)', required: true}, "
    "born: {type: date, format: '%d/%m/%Y', aliases: [dob], on_change: overwrite}, "
    "ts: {type: timestamp}, no: , 007: , 'null': , 'a \"b\": #c, é😀': , \"x\\ny\": , '<<': }";

TEST(reads_every_setting) {
    g_autoptr(VvTable) table = wanted(every_setting);
    const VvSettings *settings = &table->settings;
    assert_names(table->key, "id,region");
    assert_names(table->partition, "region");
    assert_names(settings->marker_values, "D,1");
    assert_string_equal(table->schema, "s");
    assert_string_equal(table->entity_column, "site");
    assert_string_equal(settings->time_column, "ts");
    assert_string_equal(settings->batch_column, "day");
    assert_string_equal(settings->sequence, "seq");
    assert_string_equal(settings->marker_column, "op");
    assert_string_equal(settings->time_zone, "+02:00");
    assert_true(table->on_change == VV_ON_IGNORE && table->hash == VV_MD5);
    assert_true(table->tracks_source && table->tracks_contract && !table->by_day);
    assert_true(settings->mode == VV_DELTA && settings->duplicates == VV_DUPLICATES_LAST);
    assert_true(settings->max_deletes.kind == VV_LIMIT_PERCENT);
    assert_true(settings->max_deletes.amount == 12.5);
    assert_true(settings->rejects_bad_rows && settings->pads_short_rows);
    assert_true(settings->empties_missing);
    const VvColumn *born = vv_table_column(table, " DOB");
    assert_true(born->type.kind == VARVE_DATE && born->on_change == VV_ON_OVERWRITE);
    assert_string_equal(born->format, "%d/%m/%Y");
    assert_true(vv_table_column(table, "id")->required);
    assert_non_null(vv_table_column(table, "007"));
}

TEST(accepts_short_forms) {
    g_autoptr(VvModel) empty = parse("# nothing yet\n");
    assert_int_equal(empty->tables->len, 0);
    g_autoptr(VvModel) model =
        parse("tables:\n  a:\n  b: &b {key: id, mode: delta}\n  c: {<<: *b, key: no}\n");
    assert_int_equal(vv_model_table(model, "A")->key_kind, VV_KEY_OPEN);
    assert_names(vv_model_table(model, "c")->key, "no");
    assert_int_equal(vv_model_table(model, "c")->settings.mode, VV_DELTA);
    g_autoptr(VvModel) json = parse("{\"tables\": {\"\\ud83d\\ude00\": {\"max_deletes\": 3}}}");
    assert_true(vv_model_table(json, "😀")->settings.max_deletes.amount == 3);
}

static void assert_refused(const char *yaml, const char *message, const char *hint) {
    VarveError error = {0};
    g_autoptr(VvModel) model = vv_model_parse(yaml, strlen(yaml), "varve.yml", &error);
    assert_null(model);
    assert_int_equal(error.status, VARVE_USAGE);
    assert_holds(error.message, message);
    assert_holds(error.hint, hint);
}

/* Each setting is on line 4. */
static const char *const bad_settings[][3] = {
    {"max_delete: 5", "unknown setting \"max_delete\"", "did you mean max_deletes?"},
    {"mode: detla", "mode cannot be \"detla\"", "did you mean delta?"},
    {"sequence:", "sequence needs a value", "leave the setting out"},
    {"key: other", "given twice, first on line 3", "keep one"},
    {"max_deletes: 101%", "101%", "100%"},
    {"max_deletes: 0.5", "0.5", "whole number"},
    {"time_zone: Mars/Olympus", "Mars/Olympus", "IANA"},
    {"track: [sorce]", "sorce", "did you mean source?"},
    {"delete_marker: {column: op}", "at least one value", "values: [D]"},
    {"schema: PUB_v12", "is reserved", "his"},
    {"partition: [region]", "\"region\" is not in the key", "id"},
    {"partition: [id, ID]", "twice", "once"},
    {"columns: [a, b]", "columns must hold", "colon"},
    {"columns: {a: integer}", "column \"a\" must hold", "{type: ...}"},
    {"columns: {a: {typ: date}}", "\"typ\"", "did you mean type?"},
    {"columns: {a: {type: decimal(12,2)}}", "decimal(12", "in quotes"},
    {"columns: {a: {stored: b}}", "unknown setting", "aliases"},
    {"columns: {a: , A: }", "listed twice", "case"},
    {"columns: {_Valid_From: }", "reserved", "aliases"},
    {"columns: {a: {aliases: [B]}, b: }", "the alias \"B\"", "only one"},
    {"columns: {a: {aliases: x}, b: {aliases: x}}", "the alias \"x\"", "only one"},
    {"columns: {id: {on_change: ignore}}", "the key column \"id\"", "remove"},
    {"columns: {\"a\\0b\": }", "NUL", "remove"},
    {"columns: {\xff: }", "invalid YAML", "UTF-8"},
    {"grain: day\n    time_column: ts", "grain: day cannot", "remove"},
};

TEST(names_the_line_of_a_bad_setting) {
    for (size_t i = 0; i < G_N_ELEMENTS(bad_settings); i++) {
        g_autofree char *yaml =
            g_strdup_printf("tables:\n  t:\n    key: id\n    %s\n", bad_settings[i][0]);
        assert_refused(yaml, bad_settings[i][1], bad_settings[i][2]);
        assert_refused(yaml, "varve.yml, line 4: ", "");
    }
}

TEST(refuses_bad_documents) {
    assert_refused("table: {}", "line 1", "did you mean tables?");
    assert_refused("tables:\n  t: {key: []}", "line 2", "leave the setting out");
    assert_refused("tables:\n  t:\n  T:\n", "line 3", "case");
    assert_refused("tables:\n  t_keys:\n  t:\n", "line 3: the table \"t_keys\"", "another name");
    assert_refused("tables:\n\tt:\n", "line 2: invalid YAML", "spaces");
    assert_refused("tables:\n---\ntables:\n", "second YAML document", "one document");
    assert_refused("tables: &a {t: *a}", "no earlier anchor", "quote");
    g_autofree char *deep = g_strnfill(100, '[');
    assert_refused(deep, "nested too deeply", "brackets");
    g_autoptr(GString) doubling = g_string_new("a0: &a0 x\n");
    for (int i = 1; i < 40; i++) {
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    assert_refused(doubling->str, "aliases expanded", "fewer");
}

TEST(reports_an_unreadable_file) {
    VarveError error = {0};
    assert_null(vv_model_read_file(".", &error));
    assert_int_equal(error.status, VARVE_USAGE);
    assert_holds(error.message, "cannot read the model .");
}

TEST(printed_model_changes_nothing) {
    const char *cases[] = {every_setting, "columns: {a: , b: }", "key: a, grain: day",
                           "max_deletes: 100%, columns: {a: {required: true}, b: }"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(VvModel) model = vv_model_new();
        VvTable *applied = loaded(cases[i]);
        vv_table_add_column(applied, "inferred")->type.kind = VARVE_DOUBLE;
        vv_table_settle(applied, &applied->settings, true);
        vv_model_put_table(model, applied);
        g_autofree char *yaml = vv_model_to_yaml(model);
        assert_holds(yaml, "inferred: {type: double}");
        g_autoptr(VvModel) reread = parse(yaml);
        g_autoptr(GPtrArray) changes = vv_changes_new();
        g_autoptr(VvTable) next = vv_table_reconcile(applied, reread->tables->pdata[0], changes);
        g_autofree char *before = vv_table_encode(applied);
        g_autofree char *after = vv_table_encode(next);
        assert_int_equal(changes->len, 0);
        assert_string_equal(before, after);
    }
}

TEST(stored_form_is_stable) {
    g_autoptr(VvTable) table = loaded("key: id, mode: delta");
    g_autofree char *text = vv_table_encode(table);
    assert_string_equal(text, "{\"columns\":[{\"name\":\"id\",\"number\":1,\"since_load\":1,"
                              "\"stored\":\"id\",\"type_is_declared\":false}],\"key\":[\"id\"],"
                              "\"key_kind\":\"given\",\"mode\":\"delta\",\"name\":\"t\"}");
}

TEST(decodes_what_it_encodes) {
    g_autoptr(VvTable) table = loaded(every_setting);
    vv_table_column(table, "ts")->settled_format = g_strdup("%d.%m.%Y");
    vv_table_column(table, "no")->type.kind = VARVE_BOOLEAN;
    g_autofree char *text = vv_table_encode(table);
    VarveError error = {0};
    g_autoptr(VvTable) decoded = vv_table_decode(text, &error);
    g_autofree char *again = vv_table_encode(decoded);
    assert_string_equal(text, again);
    assert_string_equal(vv_table_column(decoded, "ts")->settled_format, "%d.%m.%Y");
    assert_false(vv_table_column(decoded, "no")->type_is_declared);
}

TEST(decoding_ignores_nothing) {
    VarveError error = {0};
    g_autoptr(VvTable) bare = vv_table_decode("{\"name\":\"t\"}", &error);
    assert_string_equal(bare->schema, "his");
    const char *cases[] = {"{\"name\":\"t\",\"future\":1}", "{\"name\":\"t\",\"hash\":\"future\"}",
                           "{\"name\":\"t\",\"columns\":[{\"name\":\"a\",\"future\":1}]}", "{}",
                           "{"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(vv_table_decode(cases[i], &error));
        assert_int_equal(error.status, VARVE_FAILURE);
        assert_holds(error.hint, "newer varve");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_setting),
        cmocka_unit_test(accepts_short_forms),
        cmocka_unit_test(names_the_line_of_a_bad_setting),
        cmocka_unit_test(refuses_bad_documents),
        cmocka_unit_test(reports_an_unreadable_file),
        cmocka_unit_test(printed_model_changes_nothing),
        cmocka_unit_test(stored_form_is_stable),
        cmocka_unit_test(decodes_what_it_encodes),
        cmocka_unit_test(decoding_ignores_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
