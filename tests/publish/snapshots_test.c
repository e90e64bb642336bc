/* Damages the rows under a snapshot in one way at a time, and expects verify to name it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "api/session.h"

static void load(Varve *varve, const char *table, const char *path, const char *at) {
    VarveError error;
    assert_int_equal(varve_load(varve, table, (const char *[]){path, NULL},
                                (const char *[]){"key", "id", "at", at, NULL}, NULL, &error),
                     VARVE_OK);
}

static void create(Varve *varve, const char *date) {
    VarveError error;
    assert_int_equal(
        varve_snapshot_create(varve, (const char *[]){"date", date, NULL}, NULL, &error), VARVE_OK);
}

static void damage(Varve *varve, const char *statement) {
    VarveError error;
    g_autoptr(VvSession) session = vv_session_open(varve, VV_WRITE, &error);
    assert_non_null(session);
    assert_true(vv_session_begin(session, &error));
    assert_true(vv_engine_run(session->engine, statement, NULL, &error));
    assert_true(vv_session_end(session, true, &error));
}

static void expect_only_finding(Varve *varve, const char *finding) {
    VarveError error;
    g_autoptr(VarveRows) findings = NULL;
    assert_int_equal(varve_snapshot_verify(varve, NULL, &findings, &error), VARVE_FAILURE);
    assert_non_null(strstr(error.message, "snapshot 2, table t"));
    assert_true(varve_rows_next(findings, &error));
    assert_string_equal(varve_rows_text(findings, 0, NULL), "2");
    assert_string_equal(varve_rows_text(findings, 1, NULL), "t");
    assert_non_null(strstr(varve_rows_text(findings, 2, NULL), finding));
    assert_false(varve_rows_next(findings, &error));
}

/* Snapshot 1 is from before the rows of t, and the table `sound` is never touched. */
static void expect_finding(const char *finding, const char *statement) {
    g_autofree char *folder = g_dir_make_tmp("varve-snapshots-XXXXXX", NULL);
    g_autofree char *db = g_build_filename(folder, "w.duckdb", NULL);
    g_autofree char *file = g_build_filename(folder, "t.csv", NULL);
    Varve *varve = NULL;
    VarveError error;
    assert_true(g_file_set_contents(file, "id,v\n1,A\n2,\n", -1, NULL));
    assert_int_equal(varve_open((const char *[]){"db", db, NULL}, &varve, &error), VARVE_OK);
    load(varve, "sound", file, "2024-01-01");
    load(varve, "t", file, "2024-01-02");
    create(varve, "2024-01-01");
    create(varve, "2024-01-02");
    assert_int_equal(varve_snapshot_verify(varve, NULL, NULL, &error), VARVE_OK);
    damage(varve, statement);
    expect_only_finding(varve, finding);
    assert_int_equal(varve_snapshot_verify(varve, "1", NULL, &error), VARVE_OK);
    varve_close(varve);
    assert_int_equal(g_remove(file), 0);
    assert_int_equal(g_remove(db), 0);
    assert_int_equal(g_rmdir(folder), 0);
}

#define VERSIONS "varve_store.t__versions"

static void changed_values_are_found(void **state G_GNUC_UNUSED) {
    expect_finding("values", "UPDATE " VERSIONS " SET v = 'B' WHERE id = '1'");
    expect_finding("values", "UPDATE " VERSIONS " SET v = '' WHERE v IS NULL");
    expect_finding("values", "UPDATE " VERSIONS " SET id = '1', v = 'A'");
}

static void lost_and_repeated_rows_are_found(void **state G_GNUC_UNUSED) {
    expect_finding("is 1, not 2", "DELETE FROM " VERSIONS " WHERE id = '1'");
    expect_finding("is 4, not 2", "INSERT INTO " VERSIONS " SELECT * FROM " VERSIONS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_values_are_found),
        cmocka_unit_test(lost_and_repeated_rows_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
