/* What the words of a rule tell about its reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/sql/lexer/lexer.h"

/* Calls are left out: a keyword before a parenthesis counts as one, and matches no function. */
static void expect_found(const char *query, const char *expected) {
    VarveError error = {0};
    g_autoptr(VarveRows) rows = vv_sql_references(query);
    g_autoptr(GString) found = g_string_new("");
    while (varve_rows_next(rows, &error)) {
        if (!g_str_equal(varve_rows_text(rows, 0, NULL), "function")) {
            g_string_append_printf(found, "%s %s;", varve_rows_text(rows, 0, NULL),
                                   varve_rows_text(rows, 1, NULL));
        }
    }
    assert_string_equal(found->str, expected);
}

static void tables_are_found_wherever_they_may_stand(void **state G_GNUC_UNUSED) {
    expect_found("SELECT a, b FROM t x, (u JOIN s.v ON f(a, b)), w ORDER BY a, b",
                 "table t;table u;outside s.v;table w;");
    expect_found("SELECT 1 FROM unnest(ARRAY[a, b]) WITH ORDINALITY AS n (c, d), s.t",
                 "outside s.t;");
    expect_found("SELECT 1 FROM ONLY s.t, LATERAL (TABLE \"s\" . u) q", "outside s.t;outside s.u;");
    expect_found("SELECT DISTINCT FROM t UNION SELECT a, b FROM (VALUES (1), (a)) v", "table t;");
    expect_found("WITH a (x) AS (SELECT 1), b AS MATERIALIZED (TABLE t) SELECT 1 FROM a, b",
                 "table t;");
    expect_found("SELECT 1 FROM TABLE(sequence(1, 2)), TABLE(other(1))", "outside other();");
}

static void columns_are_no_tables(void **state G_GNUC_UNUSED) {
    expect_found("SELECT extract(year FROM t.day), trim(BOTH FROM t.a), a IS DISTINCT FROM t.b",
                 "");
    expect_found("SELECT 'FROM s.t', \"current_date\" -- now()", "");
}

static void the_clock_and_samples_are_found(void **state G_GNUC_UNUSED) {
    expect_found("SELECT localtime(3), \"now\" ()", "unstable localtime;unstable now;");
    expect_found("SELECT 1 FROM t TABLESAMPLE SYSTEM (1)", "table t;unstable a sample;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_are_found_wherever_they_may_stand),
        cmocka_unit_test(columns_are_no_tables),
        cmocka_unit_test(the_clock_and_samples_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
