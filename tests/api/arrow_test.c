/* Arrow through varve.h alone: who owns what, and for how long. tests/python has the types. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "varve.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define THREE_ROWS                                                                                 \
    "SELECT range AS id, 'name ' || range AS name, range / 2 AS half FROM range(3) ORDER BY id"

typedef struct {
    char *folder;
    Varve *varve;
    VarveError error;
} Scene;

static int set_up(void **state) {
    Scene *scene = *state = g_new0(Scene, 1);
    scene->folder = g_dir_make_tmp("varve-arrow-XXXXXX", NULL);
    return g_chdir(scene->folder) != 0 ||
           varve_open(WORDS("db", "w.duckdb", "wait", "0"), &scene->varve, &scene->error) ||
           varve_load(scene->varve, "t", NULL, WORDS("query", THREE_ROWS, "key", "id"), NULL,
                      &scene->error);
}

static int tear_down(void **state) {
    g_autofree Scene *scene = *state;
    g_autofree char *folder = scene->folder;
    varve_close(scene->varve);
    return g_unlink("w.duckdb") || g_chdir("/") || g_rmdir(folder);
}

static VarveRows *show(Scene *scene) {
    VarveRows *rows = NULL;
    assert_int_equal(varve_show(scene->varve, "t", NULL, &rows, &scene->error), VARVE_OK);
    return rows;
}

static struct ArrowArrayStream held_stream(Scene *scene) {
    VarveFrame *frame = NULL;
    struct ArrowArrayStream stream;
    assert_int_equal(varve_rows_to_frame(show(scene), &frame, &scene->error), VARVE_OK);
    assert_int_equal(varve_frame_length(frame), 3);
    varve_frame_to_arrow(frame, &stream);
    varve_frame_free(frame);
    return stream;
}

static void a_stream_has_the_unread_rows_and_outlives_its_handle(void **state) {
    Scene *scene = *state;
    VarveRows *rows = show(scene);
    assert_true(varve_rows_next(rows, &scene->error));
    struct ArrowArrayStream stream;
    assert_int_equal(varve_rows_to_arrow(rows, &stream, &scene->error), VARVE_OK);
    varve_close(g_steal_pointer(&scene->varve));

    struct ArrowSchema schema;
    struct ArrowArray batch;
    struct ArrowArray end;
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    assert_int_equal(stream.get_next(&stream, &batch), 0);
    assert_int_equal(stream.get_next(&stream, &end), 0);
    assert_null(end.release);
    stream.release(&stream);
    assert_string_equal(schema.children[2]->name, "half");
    assert_string_equal(schema.children[2]->format, "g");
    schema.release(&schema);

    struct ArrowArray moved = *batch.children[0];
    batch.children[0]->release = NULL;
    batch.release(&batch);
    assert_int_equal(moved.length, 2);
    assert_memory_equal(moved.buffers[1], ((const int64_t[]){1, 2}), 2 * sizeof(int64_t));
    moved.release(&moved);
}

static void a_load_takes_a_stream_once_and_its_report_is_a_frame(void **state) {
    Scene *scene = *state;
    struct ArrowArrayStream stream = held_stream(scene);
    VarveRows *report = NULL;
    assert_int_equal(
        varve_load_arrow(scene->varve, "u", &stream, WORDS("key", "id"), &report, &scene->error),
        VARVE_OK);
    VarveFrame *frame = NULL;
    assert_int_equal(varve_rows_to_frame(report, &frame, &scene->error), VARVE_OK);
    assert_int_equal(varve_frame_length(frame), 1);
    varve_frame_free(frame);
    assert_int_equal(varve_load_arrow(scene->varve, "u", &stream, NULL, NULL, &scene->error),
                     VARVE_USAGE);

    VarveRows *same = NULL;
    assert_int_equal(varve_query(scene->varve,
                                 "SELECT count(*) FROM his.t JOIN his.u USING (id, _hash)", &same,
                                 &scene->error),
                     VARVE_OK);
    assert_true(varve_rows_next(same, &scene->error));
    assert_string_equal(varve_rows_text(same, 0, NULL), "3");
    varve_rows_free(same);
}

static int fail_to_read(G_GNUC_UNUSED struct ArrowArrayStream *stream,
                        G_GNUC_UNUSED struct ArrowArray *array) {
    return ECONNRESET;
}

static void a_load_that_fails_releases_its_stream(void **state) {
    Scene *scene = *state;
    struct ArrowArrayStream stream = held_stream(scene);
    assert_int_equal(
        varve_load_arrow(scene->varve, "t", &stream, WORDS("no", "option"), NULL, &scene->error),
        VARVE_USAGE);
    assert_null(stream.release);

    stream = held_stream(scene);
    stream.get_next = fail_to_read;
    assert_int_equal(varve_load_arrow(scene->varve, "t", &stream, NULL, NULL, &scene->error),
                     VARVE_FAILURE);
    assert_non_null(strstr(scene->error.message, g_strerror(ECONNRESET)));
    assert_null(stream.release);
}

static void an_interrupted_stream_fails_and_never_seems_to_end(void **state) {
    Scene *scene = *state;
    struct ArrowArrayStream stream;
    assert_int_equal(varve_rows_to_arrow(show(scene), &stream, &scene->error), VARVE_OK);
    varve_interrupt(scene->varve);
    struct ArrowArray batch;
    assert_int_equal(stream.get_next(&stream, &batch), EIO);
    assert_int_equal(stream.get_next(&stream, &batch), EIO);
    assert_non_null(strstr(stream.get_last_error(&stream), "interrupted"));
    stream.release(&stream);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_stream_has_the_unread_rows_and_outlives_its_handle),
        TEST(a_load_takes_a_stream_once_and_its_report_is_a_frame),
        TEST(a_load_that_fails_releases_its_stream),
        TEST(an_interrupted_stream_fails_and_never_seems_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
