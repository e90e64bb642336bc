/* Renders every statement of sql/ in every dialect, given only what the heads declare.
 * scripts/check-sql checks the rest: the branches not taken here, and what nothing uses. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "base/sql/scope.h"
#include "base/sql/statements.h"

/* Flags are on and lists have two items, or flags are off and lists are empty. */
typedef enum { EMPTY, FULL } Filling;

/* Binds a head's inputs up to a closing bracket, and returns what follows that. A head does not
 * tell a flag from a value, but a flag serves as both. A list gains the fields that it lacks. */
static const char *bind_inputs(VvScope *scope, const char *next, Filling filling) {
    while (*(next += strspn(next, ", ")) != '\0' && *next != ')') {
        g_autofree char *key = g_strndup(next, strcspn(next, ", ()"));
        const VvBound *bound = vv_scope_find_own(scope, key);
        next += strlen(key);
        if (*next != '(') {
            if (bound == NULL) {
                vv_scope_flag(scope, key, filling == FULL);
            }
            continue;
        }
        if (bound == NULL || bound->items == NULL) {
            vv_scope_list(scope, key);
            for (int i = 0; filling == FULL && i < 2; i++) {
                vv_scope_item(scope, key);
            }
        }
        const GPtrArray *items = vv_scope_find_own(scope, key)->items;
        for (guint i = 0; i < items->len; i++) {
            bind_inputs(items->pdata[i], next + 1, filling);
        }
        g_autoptr(VvScope) skipped = vv_scope_new(NULL);
        next = bind_inputs(skipped, next + 1, filling);
    }
    return next + (*next == ')');
}

/* Binds the inputs of a text and of its partials. False if the dialect lacks one of those. */
static bool bind_template(VvScope *scope, const char *dialect, const VvTemplate *template,
                          Filling filling, int depth) {
    bind_inputs(scope, template->inputs != NULL ? template->inputs : "", filling);
    /* The renderer names a partial that includes itself. */
    for (const char *tag = template->start;
         depth < 40 && (tag = g_strstr_len(tag, template->end - tag, "{{>")) != NULL;) {
        tag += strlen("{{>");
        g_autofree char *name = g_strstrip(g_strndup(tag, strcspn(tag, "}")));
        const VvTemplate *partial = vv_template_find(dialect, name);
        if (partial == NULL || !bind_template(scope, dialect, partial, filling, depth + 1)) {
            return false;
        }
    }
    return true;
}

/* Each dialect that has a text, with and without the layer. "any" is one that has none. */
static GHashTable *all_dialects(void) {
    GHashTable *dialects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < vv_templates()->len; i++) {
        const VvTemplate *template = vv_templates()->pdata[i];
        char *base = g_strndup(template->dialect, strcspn(template->dialect, "/"));
        g_hash_table_add(dialects, g_strconcat(base, "/script", NULL));
        g_hash_table_add(dialects, base);
    }
    return dialects;
}

/* Adds a line to `faults` for each rendering that fails, or if no dialect can render the text. */
static void render_everywhere(const VvTemplate *template, GHashTable *dialects, GString *faults) {
    int tries = 0;
    GHashTableIter next;
    g_hash_table_iter_init(&next, dialects);
    for (void *dialect; g_hash_table_iter_next(&next, &dialect, NULL);) {
        for (Filling filling = EMPTY; filling <= FULL; filling++) {
            g_autoptr(VvScope) scope = vv_scope_new(NULL);
            if (vv_template_find(dialect, template->name) != template ||
                !bind_template(scope, dialect, template, filling, 0)) {
                continue;
            }
            tries++;
            VarveError error;
            g_autofree char *sql =
                vv_template_render(dialect, (VvStatement){.name = template->name}, scope, &error);
            if (sql == NULL) {
                g_string_append_printf(faults, "%s in %s: %s\n", template->name, (char *)dialect,
                                       error.message);
            }
        }
    }
    if (tries == 0) {
        g_string_append_printf(faults, "sql/%s:%d: no dialect can render this text of %s\n",
                               template->path, template->line, template->name);
    }
}

static void renders_every_statement(void **state G_GNUC_UNUSED) {
    g_autoptr(GHashTable) dialects = all_dialects();
    g_autoptr(GString) faults = g_string_new("");
    assert_true(g_hash_table_contains(dialects, "tsql/script"));
    for (guint i = 0; i < vv_templates()->len; i++) {
        render_everywhere(vv_templates()->pdata[i], dialects, faults);
    }
    (void)fputs(faults->str, stderr);
    assert_int_equal(faults->len, 0);
}

static void check(const char *inputs, const char *text, Filling filling, const char *expected) {
    const VvTemplate template = {
        .inputs = (char *)inputs, .start = text, .end = text + strlen(text)};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    assert_true(bind_template(scope, "duckdb", &template, filling, 0));
    VarveError error;
    g_autofree char *sql = vv_template_render_text("duckdb", text, scope, &error);
    assert_string_equal(sql != NULL ? sql : error.message, expected);
}

static void binds_what_is_declared(void **state G_GNUC_UNUSED) {
    const char *text = "{{#a}}{{#b}}{{c}} {{/b}}{{/a}}{{d}}";
    check("a(b(c)), d", text, FULL, "TRUE TRUE TRUE TRUE TRUE");
    check("a(b(c)), d", text, EMPTY, "FALSE");
}

static void binds_nothing_else(void **state G_GNUC_UNUSED) {
    check("a", "{{#a}}{{b}}{{/a}}", FULL, "template text, line 1: {{b}} is unknown");
    check("a", "{{^a}}{{b}}{{/a}}", EMPTY, "template text, line 1: {{b}} is unknown");
    check("a(b)", "{{b}}", FULL, "template text, line 1: {{b}} is unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renders_every_statement),
        cmocka_unit_test(binds_what_is_declared),
        cmocka_unit_test(binds_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
