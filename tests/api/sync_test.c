/* What varve_sync and varve_status give a program: rows beside an error, notices and progress. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "base/rows.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    char *folder;
    Varve *varve;
    VarveError error;
    GString *passed_over;
    double share;
    bool went_back, interrupts;
} Scene;

static void hear(void *context, VarveNotice kind, const char *message,
                 G_GNUC_UNUSED const char *hint) {
    if (kind == VARVE_PASSED_OVER) {
        g_string_append(((Scene *)context)->passed_over, message);
    }
}

static void watch(void *context, G_GNUC_UNUSED const char *task, int64_t done, int64_t total) {
    Scene *scene = context;
    const double share = total > 0 ? (double)done / (double)total : scene->share;
    scene->went_back |= share < scene->share;
    scene->share = share;
    if (scene->interrupts) {
        varve_interrupt(scene->varve);
    }
}

static int set_up(void **state) {
    Scene *scene = *state = g_new0(Scene, 1);
    scene->folder = g_dir_make_tmp("varve-sync-XXXXXX", NULL);
    scene->passed_over = g_string_new("");
    const char *model = "tables:\n"
                        "  bad: {key: [id], source: {files: bad.csv}}\n"
                        "  good: {key: [id], source: {files: good.csv}}\n";
    if (g_chdir(scene->folder) != 0 || !g_file_set_contents("varve.yml", model, -1, NULL) ||
        !g_file_set_contents("bad.csv", "id,v\n1,A\n1,B\n", -1, NULL) ||
        !g_file_set_contents("good.csv", "id,v\n1,A\n", -1, NULL) ||
        varve_open(WORDS("db", "w.duckdb"), &scene->varve, &scene->error) != VARVE_OK) {
        return 1;
    }
    varve_listen(scene->varve, &(VarveListener){hear, watch, scene});
    return 0;
}

static int tear_down(void **state) {
    Scene *scene = *state;
    varve_close(scene->varve);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    int failed = 0;
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        failed |= g_remove(name);
    }
    failed |= g_chdir("/") | g_rmdir(scene->folder);
    g_string_free(scene->passed_over, TRUE);
    g_free(scene->folder);
    g_free(scene);
    return failed;
}

/* Frees the rows. `expected` has the second column of each. */
static void expect_rows(VarveRows *given, const char *const *expected) {
    g_autoptr(VarveRows) rows = given;
    VarveError error = {0};
    for (; *expected != NULL; expected++) {
        assert_true(varve_rows_next(rows, &error));
        assert_string_equal(varve_rows_text(rows, 1, NULL), *expected);
    }
    assert_false(varve_rows_next(rows, &error));
}

static void rows_come_beside_the_error(void **state) {
    Scene *scene = *state;
    VarveRows *rows = NULL;
    assert_int_equal(varve_sync(scene->varve, NULL, NULL, &rows, &scene->error), VARVE_REFUSED);
    expect_rows(rows, WORDS("good"));
    assert_non_null(strstr(scene->error.message, "refused: bad"));
    assert_non_null(strstr(scene->passed_over->str, "duplicate key"));
    assert_true(scene->share >= 0.5 && !scene->went_back);
    assert_int_equal(varve_status(scene->varve, NULL, NULL, &rows, &scene->error), VARVE_FAILURE);
    expect_rows(rows, WORDS("refused", "ok"));
    assert_int_equal(varve_status(scene->varve, "good", NULL, &rows, &scene->error), VARVE_OK);
    expect_rows(rows, WORDS("ok"));
}

static void there_is_no_report_without_a_load(void **state) {
    Scene *scene = *state;
    VarveRows *rows = NULL;
    assert_int_equal(varve_sync(scene->varve, WORDS("good"), NULL, NULL, &scene->error), VARVE_OK);
    assert_int_equal(varve_sync(scene->varve, WORDS("good"), NULL, &rows, &scene->error), VARVE_OK);
    assert_null(rows);
    assert_int_equal(varve_sync(scene->varve, NULL, WORDS("key", "id"), &rows, &scene->error),
                     VARVE_USAGE);
    assert_null(rows);
}

static void a_handle_works_again_after_an_interrupt(void **state) {
    Scene *scene = *state;
    VarveRows *rows = NULL;
    scene->interrupts = true;
    assert_int_equal(varve_sync(scene->varve, NULL, NULL, &rows, &scene->error), VARVE_FAILURE);
    assert_null(rows);
    assert_string_equal(scene->passed_over->str, "");
    scene->interrupts = false;
    assert_int_equal(varve_sync(scene->varve, WORDS("good"), NULL, &rows, &scene->error), VARVE_OK);
    expect_rows(rows, WORDS("good"));
}

static char *revision_of(Scene *scene) {
    char *revision = NULL;
    assert_int_equal(varve_revision(scene->varve, &revision, &scene->error), VARVE_OK);
    return revision;
}

static void a_handle_that_holds_can_write_and_sees_that(void **state) {
    Scene *scene = *state;
    varve_hold(scene->varve, true);
    assert_int_equal(varve_sync(scene->varve, WORDS("good"), NULL, NULL, &scene->error), VARVE_OK);
    g_autofree char *loaded = revision_of(scene);
    g_autofree char *again = revision_of(scene);
    assert_string_equal(loaded, again);
    assert_int_equal(varve_undo(scene->varve, "good", NULL, NULL, &scene->error), VARVE_OK);
    g_autofree char *undone = revision_of(scene);
    assert_string_not_equal(loaded, undone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(rows_come_beside_the_error, set_up, tear_down),
        cmocka_unit_test_setup_teardown(there_is_no_report_without_a_load, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_handle_works_again_after_an_interrupt, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_handle_that_holds_can_write_and_sees_that, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
