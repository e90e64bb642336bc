/* Damages a sound warehouse in one way at a time, and expects verify to name the check. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "command/session/session.h"

static void load(Varve *varve, const char *path, const char *content, const char *at) {
    VarveError error;
    assert_true(g_file_set_contents(path, content, -1, NULL));
    assert_int_equal(varve_load(varve, "t", (const char *[]){path, NULL},
                                (const char *[]){"key", "id", "at", at, NULL}, NULL, &error),
                     VARVE_OK);
    assert_int_equal(g_remove(path), 0);
}

static void damage(Varve *varve, const char *statement) {
    VarveError error;
    g_autoptr(VvSession) session = vv_session_open(varve, VV_WRITE, &error);
    assert_non_null(session);
    assert_true(vv_session_begin(session, &error));
    assert_true(vv_engine_run(session->engine, statement, NULL, &error));
    assert_true(vv_session_end(session, true, &error));
}

static bool is_found(Varve *varve, const char *check) {
    VarveError error;
    g_autoptr(VarveRows) findings = NULL;
    assert_int_equal(varve_verify(varve, NULL, &findings, &error), VARVE_FAILURE);
    assert_non_null(findings);
    while (varve_rows_next(findings, &error)) {
        if (g_str_equal(varve_rows_text(findings, 1, NULL), check)) {
            return true;
        }
    }
    return false;
}

static void expect_finding(const char *check, const char *statement) {
    g_autofree char *folder = g_dir_make_tmp("varve-verify-XXXXXX", NULL);
    g_autofree char *db = g_build_filename(folder, "w.duckdb", NULL);
    g_autofree char *file = g_build_filename(folder, "t.csv", NULL);
    Varve *varve = NULL;
    VarveError error;
    assert_int_equal(varve_open((const char *[]){"db", db, NULL}, &varve, &error), VARVE_OK);
    load(varve, file, "id,v\n1,A\n", "2024-01-01");
    load(varve, file, "id,v\n1,B\n", "2024-01-03");
    assert_int_equal(varve_verify(varve, NULL, NULL, &error), VARVE_OK);
    damage(varve, statement);
    if (!is_found(varve, check)) {
        fail_msg("no finding \"%s\" after: %s", check, statement);
    }
    varve_close(varve);
    assert_int_equal(g_remove(db), 0);
    assert_int_equal(g_rmdir(folder), 0);
}

#define SET_VERSIONS "UPDATE varve_store.t__versions SET "

static void broken_timelines_are_found(void **state G_GNUC_UNUSED) {
    expect_finding("overlap", SET_VERSIONS "_valid_to = '2024-01-04' WHERE _version = 1");
    expect_finding("empty version", SET_VERSIONS "_valid_to = _valid_from");
    expect_finding("several open versions", SET_VERSIONS "_valid_to = NULL");
    expect_finding("version number", SET_VERSIONS "_version = 1");
    expect_finding("version number", SET_VERSIONS "_version = 3 WHERE _version = 2");
    expect_finding("equal neighbours", SET_VERSIONS "_hash = 'x'");
}

static void broken_identities_are_found(void **state G_GNUC_UNUSED) {
    expect_finding("row id", SET_VERSIONS "_row_id = 1");
    expect_finding("key id", SET_VERSIONS "id = '2'");
    expect_finding("hash", SET_VERSIONS "v = 'C'");
    expect_finding("hash", SET_VERSIONS "_hash = 'x' WHERE _version = 2");
}

static void a_log_at_odds_with_the_rows_is_found(void **state G_GNUC_UNUSED) {
    expect_finding("unknown load", SET_VERSIONS "_load = 9");
    expect_finding("undone load", "UPDATE varve_meta.loads SET undone_by = 2 WHERE load_id = 1");
    expect_finding("load counts", "UPDATE varve_meta.loads SET changed = 0");
    expect_finding("unknown load", "DELETE FROM varve_meta.loads WHERE load_id = 2");
    expect_finding("load counts", "DELETE FROM varve_store.t__versions WHERE _version = 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_timelines_are_found),
        cmocka_unit_test(broken_identities_are_found),
        cmocka_unit_test(a_log_at_odds_with_the_rows_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
