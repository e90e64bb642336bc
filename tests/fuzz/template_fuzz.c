/* The input as a template, and as a name and a text that must come out quoted. */
#include <string.h>

#include "base/sql/sql.h"
#include "fuzz.h"

static void check_quoting(const VvScope *scope, const char *tag, const char *text,
                          const char *quote) {
    VarveError error = {0};
    g_autofree char *sql = vv_template_render_text("duckdb", tag, scope, &error);
    g_autofree char *doubled = g_strconcat(quote, quote, NULL);
    g_auto(GStrv) pieces = g_strsplit(text, quote, -1);
    g_autofree char *inner = g_strjoinv(doubled, pieces);
    g_autofree char *expected = g_strconcat(quote, inner, quote, NULL);
    REQUIRE(g_strcmp0(sql, expected) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_name(scope, "name", text);
    vv_scope_text(scope, "text", text);
    vv_scope_sql(scope, "sql", "SELECT 1\nFROM t\n");
    vv_scope_flag(scope, "on", true);
    vv_scope_flag(scope, "off", false);
    vv_scope_list(scope, "none");
    vv_scope_int(vv_scope_item(scope, "one"), "n", -1);
    VvScope *nested = vv_scope_item(scope, "two");
    vv_scope_time(nested, "n", 0);
    vv_scope_flag(nested, "two", true); /* or nesting it would double the work each time */
    vv_scope_flag(vv_scope_item(scope, "two"), "two", false);
    VarveError error = {0};
    g_autofree char *sql = vv_template_render_text("postgres/script", text, scope, &error);
    REQUIRE((sql != NULL) == (error.status == VARVE_OK));
    check_quoting(scope, "{{name}}", text, "\"");
    check_quoting(scope, "{{text}}", text, "'");
    return 0;
}
