#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "base/sql/lexer/lexer.h"

/* `expected` has each token as its kind's letter and its text in <>. Spaces are left out. */
static void expect_tokens(const char *sql, VvSyntax syntax, const char *expected) {
    static const char LETTERS[] = {
        [VV_TOKEN_COMMENT] = 'c', [VV_TOKEN_WORD] = 'w',   [VV_TOKEN_QUOTED_NAME] = 'q',
        [VV_TOKEN_STRING] = 's',  [VV_TOKEN_NUMBER] = 'n', [VV_TOKEN_SIGN] = 'o',
        [VV_TOKEN_UNCLOSED] = 'u'};
    g_autoptr(GString) found = g_string_new("");
    for (VvToken token = vv_sql_token(sql, syntax); token.kind != VV_TOKEN_END;
         token = vv_sql_token(vv_token_end(token), syntax)) {
        if (token.kind != VV_TOKEN_SPACE) {
            g_string_append_printf(found, "%c<%.*s>", LETTERS[token.kind], (int)token.length,
                                   token.start);
        }
    }
    assert_string_equal(found->str, expected);
}

static void every_syntax_has_the_standard_tokens(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"", ""},
        {"Zoë._1>=1_0.5", "w<Zoë>o<.>w<_1>o<>>o<=>n<1_0.5>"},
        {"'it''s -- \\' \"a\"\"'\"", "s<'it''s -- \\'>q<\"a\"\"'\">"},
        {"a-- '\r\n- /*/ ' */b", "w<a>c<-- '>o<->c</*/ ' */>w<b>"},
        {"a 'b''", "w<a>u<'b''>"},
        {"\"a", "u<\"a>"},
        {"/*/", "u</*/>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        expect_tokens(CASES[i][0], VV_SYNTAX_STANDARD, CASES[i][1]);
        expect_tokens(CASES[i][0], VV_SYNTAX_EXTENDED, CASES[i][1]);
    }
}

static void each_extension_holds_only_with_its_flag(void **state G_GNUC_UNUSED) {
    static const struct {
        VvSyntax flag;
        const char *sql, *with, *without;
    } CASES[] = {
        {VV_SYNTAX_NESTED_COMMENTS, "/*/**/*/", "c</*/**/*/>", "c</*/**/>o<*>o</>"},
        {VV_SYNTAX_ESCAPE_STRINGS, "e'\\''", "s<e'\\''>", "w<e>u<'\\''>"},
        {VV_SYNTAX_ESCAPE_STRINGS, "date'\\'", "w<date>s<'\\'>", "w<date>s<'\\'>"},
        {VV_SYNTAX_ESCAPE_STRINGS, "E'\\", "u<E'\\>", "w<E>u<'\\>"},
        {VV_SYNTAX_DOLLARS, "$a$$$'$a$", "s<$a$$$'$a$>", "o<$>w<a>o<$>o<$>o<$>u<'$a$>"},
        {VV_SYNTAX_DOLLARS, "a$b $1$ $$$", "w<a$b>o<$>n<1>o<$>u<$$$>",
         "w<a>o<$>w<b>o<$>n<1>o<$>o<$>o<$>o<$>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        expect_tokens(CASES[i].sql, CASES[i].flag, CASES[i].with);
        expect_tokens(CASES[i].sql, VV_SYNTAX_EXTENDED & ~CASES[i].flag, CASES[i].without);
    }
}

static void words_are_taken_whole_or_not_at_all(void **state G_GNUC_UNUSED) {
    const char *at = " create /* or */ TABLE(\"a\"\"B\"";
    assert_false(vv_sql_take(&at, "CREATE OR", VV_SYNTAX_STANDARD));
    assert_false(vv_sql_take(&at, "CREATE TAB", VV_SYNTAX_STANDARD));
    assert_true(vv_sql_take(&at, "CREATE TABLE (", VV_SYNTAX_STANDARD));
    g_autofree char *name = vv_token_name(vv_sql_code(at, VV_SYNTAX_STANDARD));
    assert_string_equal(name, "a\"B");
    assert_null(vv_token_name(vv_sql_token("'a'", VV_SYNTAX_STANDARD)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_syntax_has_the_standard_tokens),
        cmocka_unit_test(each_extension_holds_only_with_its_flag),
        cmocka_unit_test(words_are_taken_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
