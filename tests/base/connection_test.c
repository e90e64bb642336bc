#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/connection.h"

static void passwords_are_redacted(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"postgresql://u:pw@h:1/d", "postgresql://u:***@h:1/d"},
        {"postgresql://u:p@w/x@h/d", "postgresql://u:***@h/d"},
        {"postgresql://u:${PW}@h/d", "postgresql://u:${PW}@h/d"},
        {"postgresql://u:x${PW}@h/d", "postgresql://u:***@h/d"},
        {"postgresql://h:1/d?user=a@b", "postgresql://h:1/d?user=a@b"},
        {"postgres://h?password=a&sslpassword=b", "postgres://h?password=***&sslpassword=***"},
        {"${SERVER}/d?password=a&port=1", "${SERVER}/d?password=***&port=1"},
        {"trino://u:pw@h/c?token=t", "trino://u:***@h/c?token=***"},
        {"DSN=d;pwd = {a;}}b};UID=u", "DSN=d;pwd = ***;UID=u"},
        {"Password=a b;Token=c;PWD={${PW}}", "Password=***;Token=***;PWD={${PW}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *redacted = vv_connection_redact(cases[i][0]);
        assert_string_equal(redacted, cases[i][1]);
    }
}

static void a_variable_is_escaped_only_as_a_password(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"postgresql://u:${V}@h?host=${V}", "postgresql://u:a%2F%3B%7D@h?host=a/;}"},
        {"PWD=${V};UID=u", "PWD={a/;}}};UID=u"},
        {"PWD={${V}};UID=u", "PWD={a/;}}};UID=u"},
    };
    g_setenv("V", "a/;}", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        VarveError error = {0};
        g_autofree char *expanded = vv_connection_expand(cases[i][0], &error);
        assert_string_equal(expanded, cases[i][1]);
        g_autofree char *scrubbed = vv_connection_scrub(expanded, "bad a/;} here");
        assert_string_equal(scrubbed, "bad *** here");
    }
}

static void a_password_that_would_read_as_a_host_is_refused(G_GNUC_UNUSED void **state) {
    VarveError error = {0};
    assert_null(vv_connection_expand("postgresql://u:p@w@h/d", &error));
    assert_int_equal(error.status, VARVE_USAGE);
}

static void a_location_is_expanded_once_and_then_placed(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"w.duckdb", "", "etl/w.duckdb"},
        {"/w.duckdb", "", "/w.duckdb"},
        {"sftp://u:${P}@h/${V}?", "a/b", "sftp://u:a%26%20b@h/a/b?"},
        {"https://h/f?${V}&t=${P}", "a=1&b=%2F", "https://h/f?a=1&b=%2F&t=a%26%20b"},
        {"${V}/w", "/data", "/data/w"},
        {"key=${V}", "a ${V}", "etl/key=a ${V}"},
        {"${V}", "postgresql://u:${P}@h/d", "postgresql://u:${P}@h/d"},
        {"${V}?password=${P}", "postgresql://h/d", "postgresql://h/d?password=a%26%20b"},
        {"${V}:${P}@h/c?stage=${P}", "trino://u", "trino://u:a%26%20b@h/c?stage=a%26%20b"},
        {"postgresql://u:${V}@h/d?options=${V}", "", "postgresql://u:@h/d?options="},
    };
    g_setenv("P", "a& b", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        VarveError error = {0};
        g_setenv("V", cases[i][1], TRUE);
        g_autofree char *location = vv_location_expand(cases[i][0], "etl", &error);
        assert_string_equal(location, cases[i][2]);
    }
}

static void an_empty_variable_picks_no_default_place(G_GNUC_UNUSED void **state) {
    static const char *const cases[] = {"${V}",
                                        "postgresql://${V}/d",
                                        "postgresql://h/${V}",
                                        "postgresql:///d?host=${V}",
                                        "Driver=d; Server=${V}",
                                        "DSN=d;Database=${V};UID=u"};
    VarveError error = {0};
    g_setenv("V", "", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(vv_connection_expand(cases[i], &error));
        assert_string_equal(error.message, "the environment variable V is empty");
    }
    g_autofree char *harmless = vv_connection_expand("DSN=d;PWD=${V};${V}", &error);
    assert_string_equal(harmless, "DSN=d;PWD=;");
}

static void an_address_of_files_is_kept_and_shown_without_secrets(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"in/key=1/a?b=c", "in/key=1/a?b=c", "in/key=1/a?b=c"},
        {"${D}/key=1/p_?.csv", "${D}/key=1/p_?.csv", "${D}/key=1/p_?.csv"},
        {"s3://b/p_?token=1%20", "s3://b/p_?token=1%20", "s3://b/p_?token=1%20"},
        {"sftp://u:pw@h/p?", "sftp://u:***@h/p?", "sftp://u@h/p?"},
        {"sftp://u:p@w/x@h/p", "sftp://u:***@h/p", "sftp://u@h/p"},
        {"sftp://u@h:22/a@b", "sftp://u@h:22/a@b", "sftp://u@h:22/a@b"},
        {"sftp://u@v:${P}@h.org/a@b", "sftp://u@v:${P}@h.org/a@b", "sftp://u@v@h.org/a@b"},
        {"https://u:pw@h/a%20b?x=a@b", "https://u:***@h/a%20b?x=***", "https://u@h/a b"},
        {"https://h:1/a&b/?k==&&s=1&t=${T}", "https://h:1/a&b/?***&&s=***&t=${T}",
         "https://h:1/a&b"},
        {"https://h/a%2Fb?${SAS}", "https://h/a%2Fb?${SAS}", "https://h/a%2Fb"},
        {"${H}/a?sig=s", "${H}/a?sig=***", "${H}/a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *kept = vv_location_redact(cases[i][0]);
        g_autofree char *shown = vv_location_shown(cases[i][0]);
        assert_string_equal(kept, cases[i][1]);
        assert_string_equal(shown, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passwords_are_redacted),
        cmocka_unit_test(an_address_of_files_is_kept_and_shown_without_secrets),
        cmocka_unit_test(a_variable_is_escaped_only_as_a_password),
        cmocka_unit_test(a_location_is_expanded_once_and_then_placed),
        cmocka_unit_test(an_empty_variable_picks_no_default_place),
        cmocka_unit_test(a_password_that_would_read_as_a_host_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
