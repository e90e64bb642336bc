#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/sql/lexer/lexer.h"

static void names_keep_their_parts_and_comments_vanish(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) words = vv_sql_words("FROM /* a /* b */ */ his . \"a\"\"b\" -- c\n'd'");
    assert_int_equal(words->len, 3);
    assert_true(vv_word_is(words, 0, "from"));
    const VvWord *name = words->pdata[1];
    assert_int_equal(name->parts->len, 2);
    assert_string_equal(name->parts->pdata[1], "a\"b");
    assert_int_equal(((const VvWord *)words->pdata[2])->kind, VV_WORD_STRING);
}

static void only_a_closed_text_has_no_flaw(void **state G_GNUC_UNUSED) {
    const char *const sound[] = {"f(';')", "E'\\';'", "$x$ ); $x$", "\")\" -- ;", "'it''s'"};
    const char *const flawed[] = {"", "-- a", "a; b", "a) + (b", "(a", "'a", "\"a", "a /*", "$$a"};
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++) {
        assert_null(vv_sql_flaw(sound[i]));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(flawed); i++) {
        assert_non_null(vv_sql_flaw(flawed[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_keep_their_parts_and_comments_vanish),
        cmocka_unit_test(only_a_closed_text_has_no_flaw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
