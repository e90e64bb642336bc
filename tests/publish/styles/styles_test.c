/* A style's view never takes the place of an object that a user made. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "engine/engine.h"
#include "history/migrate/migrate.h"
#include "history/store/store.h"
#include "model/model.h"
#include "publish/views/views.h"

static void a_users_view_is_kept(void **state G_GNUC_UNUSED) {
    VarveError error = {0};
    VvMonitor monitor = {0};
    const VvEngineConfig config = {
        .location = "never-written.duckdb", .access = VV_REHEARSE, .monitor = &monitor};
    g_autoptr(VvEngine) engine = vv_engine_open(&config, &error);
    assert_non_null(engine);
    assert_true(vv_engine_begin(engine, &error));
    g_autoptr(VvModel) model = vv_catalogue_open(engine, true, &error);
    assert_non_null(model);

    g_autoptr(VvTable) plain = vv_table_new("t");
    g_ptr_array_add(plain->key, g_strdup("id"));
    plain->key_kind = VV_KEY_GIVEN;
    vv_table_settle(plain, &plain->settings, false);
    bool changed = false;
    assert_true(vv_storage_sync(engine, NULL, plain, &changed, &error));
    assert_true(vv_views_publish(engine, NULL, plain, &error));
    assert_true(vv_engine_run(engine, "CREATE VIEW his.t_dbt AS SELECT 1 AS mine", NULL, &error));

    assert_true(vv_views_publish(engine, plain, plain, &error));
    assert_true(vv_engine_run(engine, "SELECT mine FROM his.t_dbt", NULL, &error));

    g_autoptr(VvTable) styled = vv_table_copy(plain);
    styled->styles = 1U << VV_DBT;
    assert_false(vv_views_publish(engine, plain, styled, &error));
    assert_non_null(strstr(error.message, "cannot create his.t_dbt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_users_view_is_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
