/* What every driver must do. It runs on the empty warehouse whose URL is in VARVE_TEST_URL, or else
 * on DuckDB, and commits no table. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/driver.h"
#include "engine/embedded.h"
#include "engine/sql.h"

#define DIGITS "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))"
#define THOUSAND                                                                                   \
    "(SELECT a.n * 100 + b.n * 10 + c.n AS n FROM " DIGITS " a (n), " DIGITS " b (n), " DIGITS     \
    " c (n))"

typedef struct {
    VvEngine *engine;
    VvMonitor monitor;
    VarveError error;
} Subject;

static int open_subject(void **state) {
    Subject *subject = *state = g_new0(Subject, 1);
    const char *url = g_getenv("VARVE_TEST_URL");
    VvEngineConfig config = {.location = url != NULL ? url : "never-created.duckdb",
                             .access = VV_REHEARSE,
                             .monitor = &subject->monitor};
    subject->engine = vv_engine_open(&config, &subject->error);
    return subject->engine == NULL || !vv_engine_begin(subject->engine, &subject->error) ||
           !vv_engine_lock(subject->engine, NULL, &subject->error);
}

static int close_subject(void **state) {
    vv_engine_close(((Subject *)*state)->engine);
    g_free(*state);
    return 0;
}

/* Each row on a line, with | after each cell. NULL if the rows are not whole. */
static char *text_of(VarveRows *stream, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_rows_detach(stream, error);
    if (rows == NULL) {
        return NULL;
    }
    GString *text = g_string_new("");
    while (varve_rows_next(rows, error)) {
        for (size_t i = 0; i < varve_rows_width(rows); i++) {
            const char *cell = varve_rows_text(rows, i, NULL);
            g_string_append_printf(text, "%s|", cell != NULL ? cell : "NULL");
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static void expect_rows(Subject *subject, const char *sql, const char *expected) {
    VarveError *error = &subject->error;
    g_autofree char *text = text_of(vv_engine_fetch(subject->engine, sql, error), error);
    assert_string_equal(text != NULL ? text : error->message, expected);
}

static void work_tables_are_counted_and_end_with_the_transaction(void **state) {
    Subject *subject = *state;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {subject->engine, scope, &subject->error};
    int64_t count = 0;
    vv_scope_sql(scope, "sample", "(SELECT 1 AS _key_id)");
    assert_true(vv_sql_make(&sql, SQL(notices, sample_after, VV_INT("stride", 1)), &count));
    assert_int_equal(count, 1);
    g_autofree char *query = g_strconcat(
        "SELECT _key_id FROM ", vv_engine_work_table(subject->engine, "sampled_after"), NULL);
    expect_rows(subject, query, "1|\n");
    assert_true(vv_engine_commit(subject->engine, sql.error));
    assert_null(vv_engine_fetch(subject->engine, query, sql.error));
}

static void expect_round_trip(Subject *subject, const char *type, const char *values) {
    VarveError *error = &subject->error;
    VvEngine *embedded = vv_engine_embedded(subject->engine, error);
    g_autofree char *query = g_strdup_printf(
        "SELECT i, CAST(v AS %s) AS v FROM unnest([%s, NULL]) WITH ORDINALITY AS t (v, i)", type,
        values);
    g_autofree char *expected = text_of(vv_engine_fetch(embedded, query, error), error);
    assert_non_null(expected);
    const char *table = vv_engine_work_table(subject->engine, "brought");
    assert_true(vv_engine_bring(subject->engine, table, query, NULL, error));
    g_autofree char *back = g_strdup_printf("SELECT * FROM %s ORDER BY i", table);
    expect_rows(subject, back, expected);
}

static void brought_values_read_back_as_on_duckdb(void **state) {
    static const char *const CASES[][2] = {
        {"VARCHAR", "'', ' a\t\n\\N\"', 'Zoë 😀', repeat('long', 50000)"},
        {"BIGINT", "'0', '-9223372036854775808', '9223372036854775807'"},
        {"DECIMAL(38,0)", "'0', '10000', repeat('9', 38), '-' || repeat('9', 38)"},
        {"DECIMAL(38,38)", "'0', '0.' || repeat('9', 38), '-0.' || repeat('0', 37) || '1'"},
        {"DECIMAL(38,1)", "'0.1', repeat('9', 37) || '.9'"},
        {"DECIMAL(4,3)", "'-0.001', '9.999', '1'"},
        {"DECIMAL(18,8)", "'0.00000001', '-10000.0001'"},
        {"DOUBLE", "'0.1', '-0.0', '1', '1e15', '1e300', '5e-324', 'nan', 'inf', '-inf'"},
        {"BOOLEAN", "'true', 'false'"},
        {"BLOB", "'', '\\x00\\xFF'"},
        {"DATE", "'0001-01-01', '1999-12-31', '9999-12-31', '12000-01-02', '0044-03-15 (BC)', "
                 "'infinity', '-infinity'"},
        {"TIMESTAMP", "'0001-01-01', '1969-12-31 23:59:59.999999', '2024-01-02 09:00:00.5', "
                      "'12000-01-02', '0044-03-15 (BC) 10:00:00', 'infinity', '-infinity'"},
    };
    Subject *subject = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        expect_round_trip(subject, CASES[i][0], CASES[i][1]);
    }
}

static void a_nul_is_kept_or_refused_but_never_cuts_a_text(void **state) {
    Subject *subject = *state;
    const char *table = vv_engine_work_table(subject->engine, "brought");
    if (vv_engine_bring(subject->engine, table, "SELECT 'a' || chr(0) || 'b' AS v, 7 AS _line",
                        NULL, &subject->error)) {
        g_autofree char *query = g_strconcat("SELECT length(v) FROM ", table, NULL);
        expect_rows(subject, query, "3|\n");
    } else {
        assert_int_equal(subject->error.status, VARVE_REFUSED);
        assert_true(g_str_has_prefix(subject->error.message, "line 7, column v:"));
    }
}

static void a_late_failure_is_never_silent(void **state) {
    Subject *subject = *state;
    VarveError *error = &subject->error;
    const char *fails_late =
        "SELECT CAST(CASE WHEN a.n = 99 AND b.n = 999 THEN 'x' ELSE '1' END "
        "|| CAST(b.n AS VARCHAR) AS BIGINT) FROM " THOUSAND " a, " THOUSAND " b WHERE a.n < 100";
    assert_null(vv_rows_detach(vv_engine_fetch(subject->engine, fails_late, error), error));
    assert_false(vv_engine_commit(subject->engine, error));
}

static void rows_may_be_left_unread(void **state) {
    Subject *subject = *state;
    VarveRows *(*const fetches[])(VvEngine *, const char *,
                                  VarveError *) = {vv_engine_fetch, vv_engine_fetch_untrusted};
    for (size_t i = 0; i < G_N_ELEMENTS(fetches); i++) {
        VarveRows *rows = fetches[i](
            subject->engine, "SELECT a.n FROM " THOUSAND " a, " THOUSAND " b WHERE b.n < 50",
            &subject->error);
        assert_true(varve_rows_next(rows, &subject->error));
        varve_rows_free(rows);
        expect_rows(subject, "SELECT 1", "1|\n");
    }
}

static void users_sql_only_reads_and_leaves_the_transaction_usable(void **state) {
    static const char *const REFUSED[] = {"CREATE TABLE t (a INT)", "COMMIT", "SELECT 1; SELECT 2",
                                          "SELEC 1", "SELECT no_such_column"};
    Subject *subject = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++) {
        assert_null(vv_engine_fetch_untrusted(subject->engine, REFUSED[i], &subject->error));
        assert_int_equal(subject->error.status, VARVE_USAGE);
    }
    assert_true(vv_engine_run(subject->engine, "CREATE SCHEMA writable", NULL, &subject->error));
}

static void long_names_stay_apart(void **state) {
#define LONG "a_name_that_goes_on_and_on_until_it_is_longer_than_any_server_keeps_it_"
    Subject *subject = *state;
    g_autoptr(VarveRows) rows =
        vv_engine_fetch(subject->engine,
                        "SELECT \"" LONG "2\", '\"" LONG "\"' /* ' */, " LONG
                        "1 FROM (SELECT 1 AS \"" LONG "1\", 2 AS \"" LONG "2\") t",
                        &subject->error);
    assert_non_null(rows);
    assert_string_equal(varve_rows_name(rows, 0), LONG "2");
    g_autofree char *text = text_of(g_steal_pointer(&rows), &subject->error);
    assert_string_equal(text, "2|\"" LONG "\"|1|\n");
}

static void *interrupt_soon(void *monitor) {
    g_usleep(20000);
    atomic_store(&((VvMonitor *)monitor)->interrupted, true);
    return NULL;
}

static void an_interrupt_stops_a_statement(void **state) {
    Subject *subject = *state;
    GThread *thread = g_thread_new("interrupt", interrupt_soon, &subject->monitor);
    assert_false(vv_engine_run(subject->engine,
                               "SELECT max(a.n + b.n + c.n + d.n) FROM " THOUSAND " a, " THOUSAND
                               " b, " THOUSAND " c, " THOUSAND " d",
                               NULL, &subject->error));
    g_thread_join(thread);
    assert_string_equal(subject->error.message, "interrupted");
}

#define ON_ENGINE(test) cmocka_unit_test_setup_teardown(test, open_subject, close_subject)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_ENGINE(work_tables_are_counted_and_end_with_the_transaction),
        ON_ENGINE(a_late_failure_is_never_silent),
        ON_ENGINE(rows_may_be_left_unread),
        ON_ENGINE(users_sql_only_reads_and_leaves_the_transaction_usable),
        ON_ENGINE(long_names_stay_apart),
        ON_ENGINE(an_interrupt_stops_a_statement),
    };
    /* Nothing is brought to DuckDB. postgres/values.bats checks that these run. */
    const struct CMUnitTest server_tests[] = {
        ON_ENGINE(brought_values_read_back_as_on_duckdb),
        ON_ENGINE(a_nul_is_kept_or_refused_but_never_cuts_a_text),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (g_getenv("VARVE_TEST_URL") != NULL) {
        failed += cmocka_run_group_tests(server_tests, NULL, NULL);
    }
    return failed;
}
