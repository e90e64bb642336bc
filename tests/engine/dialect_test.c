#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "base/sql/statements.h"
#include "base/text.h"
#include "engine/recorder.h"
#include "engine/sql.h"

static const char *const NAMES[] = {VV_DIALECT_NAMES};

static void dialects_are_found_by_name_and_by_location(void **state G_GNUC_UNUSED) {
    VarveError error;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        assert_string_equal(vv_dialect_named(NAMES[i], &error)->name, NAMES[i]);
    }
    assert_null(vv_dialect_named("oracle", &error));
    assert_string_equal(error.message, "--dialect cannot be \"oracle\"");
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        assert_non_null(strstr(error.hint, NAMES[i]));
    }
    assert_ptr_equal(vv_dialect_at("trino.duckdb"), &vv_duckdb_dialect);
    assert_ptr_equal(vv_dialect_at("./trino://x"), &vv_duckdb_dialect);
    assert_ptr_equal(vv_dialect_at("postgres:///d"), &vv_postgres_dialect);
    assert_ptr_equal(vv_dialect_at("trino://h/c"), &vv_trino_dialect);
    assert_null(vv_dialect_at("jdbc:postgresql://h/d"));
}

static void a_script_has_its_own_spellings(void **state G_GNUC_UNUSED) {
    const VvDialect *postgres = &vv_postgres_dialect;
    const VvDialect printed = vv_dialect_in_script(postgres);
    const VvType money = {VARVE_DECIMAL, 12, 2};
    assert_string_equal(vv_dialect_type(postgres, money).text, "NUMERIC(12,2)");
    assert_string_equal(vv_dialect_type(postgres, (VvType){VARVE_DECIMAL, 0, 0}).text, "NUMERIC");
    assert_string_equal(vv_dialect_type(&printed, money).text, "DECIMAL(12,2)");
    assert_string_equal(vv_dialect_type(&printed, (VvType){.kind = VARVE_BINARY}).text, "BYTEA");
}

static void only_a_statement_that_names_its_table_makes_one(void **state G_GNUC_UNUSED) {
    VvMonitor monitor = {0};
    VvRecording recording = {0};
    VarveError error;
    g_autoptr(VvEngine) engine = vv_recorder_open("postgres", &recording, &monitor);
    const VvSql sql = {engine, NULL, &error};
    assert_false(vv_sql_make(&sql, SQL(engine, commit), NULL));
    assert_string_equal(error.message, "the statement engine/commit has no `-- makes:` line");
    assert_false(vv_sql_bring(&sql, SQL(engine, commit), NULL));
}

/* The drivers that have the statement, as a sum of these. */
enum { DUCKDB = 1, POSTGRES = 2, TRINO = 4 };

static int drivers_with(const char *name) {
    const char *dialects[] = {"duckdb/script", "postgres/script", "trino/script"};
    int drivers = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        drivers |= (vv_template_find(dialects[i], name) != NULL) << i;
    }
    return drivers;
}

/* What the core of engine/ runs counts, and so do the subjects of the rooms above it. */
static bool is_asked_of_drivers(const char *name) {
    const bool is_own = g_str_has_prefix(name, "engine/") || g_str_has_prefix(name, "upkeep/") ||
                        g_str_has_prefix(name, "transaction/");
    const bool is_for_source =
        g_str_has_prefix(name, "source/") || g_str_has_prefix(name, "catalog/") ||
        g_str_has_prefix(name, "hold/") || g_str_has_prefix(name, "replication/");
    return (!is_own || g_str_has_suffix(name, "_work_table")) && !is_for_source &&
           vv_template_find("any/script", name) == NULL;
}

static void append_group(GString *list, const char *title, int drivers) {
    g_autoptr(GPtrArray) names = vv_strings_new();
    for (guint i = 0; i < vv_templates()->len; i++) {
        const char *name = ((const VvTemplate *)vv_templates()->pdata[i])->name;
        if (is_asked_of_drivers(name) && drivers_with(name) == drivers &&
            vv_names_find(names, name) < 0) {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    vv_strings_sort(names);
    g_string_append_printf(list, "%s%s", names->len > 0 ? "\n * " : "",
                           names->len > 0 ? title : "");
    size_t width = 100;
    for (guint i = 0; i < names->len; i++) {
        const size_t length = 1 + strlen(names->pdata[i]);
        if ((width += length) > 97) {
            g_string_append(list, "\n *  ");
            width = strlen(" *  ") + length;
        }
        g_string_append_printf(list, " %s", (const char *)names->pdata[i]);
    }
}

/* Those that only DuckDB has run in the embedded one, whatever the engine. */
static void driver_h_lists_the_statements_without_a_standard_text(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) list = g_string_new(" * STATEMENTS");
    append_group(list, "Of every engine:", DUCKDB | POSTGRES | TRINO);
    append_group(list, "Of a server:", POSTGRES | TRINO);
    append_group(list, "With has_table_functions:", DUCKDB | POSTGRES);
    append_group(
        list,
        "With ties_dependants, lists_bound_calls or stamps_catalogue; a few are mere partials:",
        POSTGRES);
    g_string_append(list, " */\n");
    g_autofree char *folder = g_path_get_dirname(__FILE__);
    g_autofree char *path = g_build_filename(folder, "../../src/engine/driver.h", NULL);
    g_autofree char *header = NULL;
    assert_true(g_file_get_contents(path, &header, NULL, NULL));
    if (strstr(header, list->str) == NULL) {
        (void)fputs(list->str, stderr);
        fail_msg("the comment at the top of src/engine/driver.h must end as above");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dialects_are_found_by_name_and_by_location),
        cmocka_unit_test(a_script_has_its_own_spellings),
        cmocka_unit_test(only_a_statement_that_names_its_table_makes_one),
        cmocka_unit_test(driver_h_lists_the_statements_without_a_standard_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
