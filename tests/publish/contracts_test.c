/* What the command line cannot set up: a user's own objects in the published schemas. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "engine/engine.h"

#define FIRST_VERSION                                                                              \
    "tables: {t: {key: [id]}}\ncontracts:\n- {version: 1, tables: {t: {columns: [id]}}}\n"

typedef struct {
    char *folder, *model, *warehouse;
} Place;

static int make_place(void **state) {
    Place *place = g_new(Place, 1);
    place->folder = g_dir_make_tmp("varve-contracts-XXXXXX", NULL);
    place->model = g_build_filename(place->folder, "varve.yml", NULL);
    place->warehouse = g_build_filename(place->folder, "w.duckdb", NULL);
    *state = place;
    return 0;
}

static int remove_place(void **state) {
    Place *place = *state;
    const int failed = g_remove(place->model) | g_remove(place->warehouse) | g_rmdir(place->folder);
    g_free(place->model);
    g_free(place->warehouse);
    g_free(place->folder);
    g_free(place);
    return failed;
}

static VarveStatus apply(const Place *place, const char *yaml, VarveError *error) {
    const char *const options[] = {"model", place->model, "db", place->warehouse, NULL};
    Varve *varve = NULL;
    assert_true(g_file_set_contents(place->model, yaml, -1, NULL));
    assert_int_equal(varve_open(options, &varve, error), VARVE_OK);
    const VarveStatus status = varve_apply(varve, NULL, NULL, error);
    varve_close(varve);
    return status;
}

static bool runs(const Place *place, const char *sql) {
    VvMonitor monitor = {0};
    VarveError error = {0};
    const VvEngineConfig config = {
        .location = place->warehouse, .access = VV_WRITE, .monitor = &monitor};
    g_autoptr(VvEngine) engine = vv_engine_open(&config, &error);
    assert_non_null(engine);
    return vv_engine_run(engine, sql, NULL, &error);
}

static void a_users_view_is_neither_replaced_nor_dropped(void **state) {
    const Place *place = *state;
    VarveError error = {0};
    assert_int_equal(apply(place, FIRST_VERSION, &error), VARVE_OK);
    assert_true(runs(place, "CREATE VIEW pub.mine AS SELECT 1 AS own"));

    assert_int_not_equal(
        apply(place, FIRST_VERSION "- {version: 2, tables: {mine: {from: t, columns: [id]}}}",
              &error),
        VARVE_OK);
    assert_non_null(g_strrstr(error.message, "pub.mine"));
    assert_true(runs(place, "SELECT id FROM pub.t"));

    assert_int_equal(
        apply(place, FIRST_VERSION "- {version: 2, tables: {other: {from: t, columns: [id]}}}",
              &error),
        VARVE_OK);
    assert_true(runs(place, "SELECT own FROM pub.mine"));
    assert_false(runs(place, "SELECT id FROM pub.t"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_users_view_is_neither_replaced_nor_dropped, make_place,
                                        remove_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
