#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/sql/sql.h"

static void check(const char *template, const char *expected) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "text", "it's\n{{x}}");
    vv_scope_flag(scope, "off", false);
    vv_scope_name(vv_scope_item(scope, "list"), "column", "a\"b");
    vv_scope_name(vv_scope_item(scope, "list"), "column", "c");
    VarveError error;
    g_autofree char *sql = vv_template_render_text("duckdb", template, scope, &error);
    assert_string_equal(sql != NULL ? sql : error.message, expected);
}

static void quotes_values(void **state G_GNUC_UNUSED) {
    check("{{text}} {{off}}", "'it''s\n{{x}}' FALSE");
    check("{{#list}}{{column}}{{^last}}, {{/last}}{{/list}}", "\"a\"\"b\", \"c\"");
}

static void lays_out_lines(void **state G_GNUC_UNUSED) {
    check("a\n {{! note }}\n{{#off}}\nb\n{{/off}}\n  {{>engine/commit}}\nc", "a\n  COMMIT\nc");
}

static void names_mistakes(void **state G_GNUC_UNUSED) {
    check("\n{{nope}}", "template text, line 2: {{nope}} is unknown");
    check("{{#off}}", "template text, line 1: {{off}} is never closed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_values),
        cmocka_unit_test(lays_out_lines),
        cmocka_unit_test(names_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
