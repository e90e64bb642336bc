/* Stands between a stream and DuckDB. It cuts large batches, so that all cores get some, and
 * numbers the rows, so that their order is known afterwards. */
#include <errno.h>

#include "base/text.h"
#include "engine/arrow/arrow.h"
#include "engine/arrow/plain.h"
#include "engine/embedded.h"
#include "engine/sql.h"

enum { SLICE_ROWS = 2048 }; /* one of DuckDB's chunks */

static const struct ArrowSchema ROW_NUMBER = {.format = "l", .name = "file_row_number"};

struct VvArrowScan {
    struct ArrowArrayStream *given, shown;
    struct ArrowSchema given_schema, shown_schema;
    GPtrArray *blocks; /* the memory of shown_schema */
    VvMonitor *monitor;
    VvEngine *engine;
    struct ArrowArray *batch; /* a reference-counted box, or NULL */
    int64_t batch_done, rows;
    bool has_ended;
    VarveError failure;
};

static bool fail_as_stream(struct ArrowArrayStream *stream, int code, VarveError *error) {
    const char *told = stream->get_last_error != NULL ? stream->get_last_error(stream) : NULL;
    g_autofree char *cause = g_utf8_make_valid(told != NULL ? told : g_strerror(code), -1);
    vv_fail(error, VARVE_FAILURE, "the frame's stream failed: %s", g_strchomp(cause));
    return vv_hint(error, "nothing was written; mend what makes the stream, and load a new one");
}

/* The schema */

static bool refuse_type(const struct ArrowSchema *field, VarveError *error) {
    g_autofree char *name = vv_excerpt(field->name != NULL ? field->name : "", -1);
    g_autofree char *format = vv_excerpt(field->format, -1);
    vv_fail(error, VARVE_REFUSED,
            "the frame: column %s has a type that cannot be read, or is nested over 100 deep; its "
            "Arrow format is %s",
            name, format);
    return vv_hint(error, "cast it to a type that Parquet has, such as a decimal or text");
}

/* The columns get names that cannot collide. */
static VvOk show_schema(VvArrowScan *scan, VarveError *error) {
    const struct ArrowSchema *given = &scan->given_schema;
    struct ArrowSchema **columns =
        vv_allot(scan->blocks, (size_t)(given->n_children + 1) * sizeof(struct ArrowSchema *));
    for (int64_t i = 0; i < given->n_children; i++) {
        columns[i] = vv_plain_field(scan->blocks, given->children[i]);
        if (columns[i] == NULL) {
            return refuse_type(given->children[i], error);
        }
        char *name = g_strdup_printf("column%" G_GINT64_FORMAT, i);
        g_ptr_array_add(scan->blocks, name);
        columns[i]->name = name;
    }
    columns[given->n_children] = vv_plain_field(scan->blocks, &ROW_NUMBER);
    scan->shown_schema =
        *vv_plain_field(scan->blocks, &(struct ArrowSchema){.format = "+s", .name = ""});
    scan->shown_schema.children = columns;
    scan->shown_schema.n_children = given->n_children + 1;
    return true;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    *schema = ((const VvArrowScan *)stream->private_data)->shown_schema;
    return 0;
}

/* The batches */

static void clear_batch(void *data) {
    struct ArrowArray *batch = data;
    if (batch->release != NULL) {
        batch->release(batch);
    }
}

static void release_batch(void *batch) {
    g_atomic_rc_box_release_full(batch, clear_batch);
}

typedef struct {
    struct ArrowArray *batch;
    GPtrArray *blocks;
} Slice;

static void release_slice(struct ArrowArray *array) {
    Slice *slice = array->private_data;
    release_batch(slice->batch);
    g_ptr_array_unref(slice->blocks);
    g_free(slice);
    array->release = NULL;
}

static struct ArrowArray *number_rows(GPtrArray *blocks, int64_t first, int64_t length) {
    int64_t *numbers = vv_allot(blocks, (size_t)length * sizeof *numbers);
    for (int64_t i = 0; i < length; i++) {
        numbers[i] = first + i;
    }
    const void **buffers = vv_allot(blocks, 2 * sizeof *buffers);
    buffers[1] = numbers;
    return vv_plain_column(blocks, &ROW_NUMBER,
                           &(struct ArrowArray){.n_buffers = 2, .buffers = buffers}, 0, length);
}

static struct ArrowArray next_slice(VvArrowScan *scan) {
    const struct ArrowArray *batch = scan->batch;
    const int64_t length = MIN(batch->length - scan->batch_done, SLICE_ROWS);
    const Slice slice = {g_atomic_rc_box_acquire(scan->batch),
                         g_ptr_array_new_with_free_func(g_free)};
    struct ArrowArray **columns =
        vv_allot(slice.blocks, (size_t)(batch->n_children + 1) * sizeof(struct ArrowArray *));
    for (int64_t i = 0; i < batch->n_children; i++) {
        columns[i] = vv_plain_column(slice.blocks, scan->given_schema.children[i],
                                     batch->children[i], batch->offset + scan->batch_done, length);
    }
    columns[batch->n_children] = number_rows(slice.blocks, scan->rows, length);
    scan->batch_done += length;
    scan->rows += length;
    return (struct ArrowArray){.length = length,
                               .n_buffers = 1,
                               .buffers = vv_allot(slice.blocks, sizeof(void *)),
                               .n_children = batch->n_children + 1,
                               .children = columns,
                               .release = release_slice,
                               .private_data = g_memdup2(&slice, sizeof slice)};
}

static VvOk check_batch(const VvArrowScan *scan, VarveError *error) {
    const struct ArrowArray *batch = scan->batch;
    bool fits = batch->n_children == scan->given_schema.n_children;
    for (int64_t i = 0; fits && batch->null_count != 0 && i < batch->length; i++) {
        fits = !vv_arrow_is_null(batch, i);
    }
    for (int64_t i = 0; fits && i < batch->n_children; i++) {
        fits = batch->children[i]->length >= batch->offset + batch->length;
    }
    if (!fits) {
        vv_fail(error, VARVE_REFUSED,
                "the frame has a row that is NULL as a whole, or a batch unlike its schema");
        vv_hint(error, "give a table or a stream of record batches");
    }
    return fits;
}

static VvOk take_batch(VvArrowScan *scan, VarveError *error) {
    g_clear_pointer(&scan->batch, release_batch);
    struct ArrowArray batch = {0};
    const int code = scan->given->get_next(scan->given, &batch);
    if (code != 0) {
        return fail_as_stream(scan->given, code, error);
    }
    scan->has_ended = batch.release == NULL;
    scan->batch = g_atomic_rc_box_dup(sizeof batch, &batch);
    scan->batch_done = 0;
    return scan->has_ended || check_batch(scan, error);
}

/* DuckDB calls it on one thread at a time. */
static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
    VvArrowScan *scan = stream->private_data;
    *array = (struct ArrowArray){0};
    while (scan->failure.status == VARVE_OK && vv_may_continue(scan->monitor, &scan->failure) &&
           !scan->has_ended) {
        if (scan->batch != NULL && scan->batch_done < scan->batch->length) {
            *array = next_slice(scan);
            return 0;
        }
        vv_ignore(take_batch(scan, &scan->failure));
    }
    return scan->failure.status == VARVE_OK ? 0 : EIO;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    return ((const VvArrowScan *)stream->private_data)->failure.message;
}

static void release_no_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

/* The scan */

VvArrowScan *vv_arrow_scan_new(struct ArrowArrayStream *stream, VvMonitor *monitor,
                               VarveError *error) {
    g_autoptr(VvArrowScan) scan = g_new0(VvArrowScan, 1);
    scan->given = stream;
    scan->shown =
        (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_no_stream, scan};
    scan->blocks = g_ptr_array_new_with_free_func(g_free);
    scan->monitor = monitor;
    struct ArrowSchema schema = {0};
    const int code = stream->get_schema(stream, &schema);
    if (code != 0) {
        fail_as_stream(stream, code, error);
        return NULL;
    }
    scan->given_schema = schema;
    if (!g_str_equal(schema.format, "+s")) {
        vv_fail(error, VARVE_USAGE, "the stream is of one column's values, and not of rows");
        vv_hint(error, "give a data frame, a table or a stream of record batches");
        return NULL;
    }
    return show_schema(scan, error) ? g_steal_pointer(&scan) : NULL;
}

void vv_arrow_scan_free(VvArrowScan *scan) {
    vv_engine_close(scan->engine);
    g_clear_pointer(&scan->batch, release_batch);
    if (scan->given_schema.release != NULL) {
        scan->given_schema.release(&scan->given_schema);
    }
    g_ptr_array_unref(scan->blocks);
    g_free(scan);
}

const struct ArrowSchema *vv_arrow_scan_schema(const VvArrowScan *scan) {
    return &scan->given_schema;
}

bool vv_arrow_scan_is_always_null(const VvArrowScan *scan, int64_t column) {
    return g_str_equal(scan->shown_schema.children[column]->format, "n");
}

/* Making the view gives no reason when it fails. */
static VvOk check_type(const VvArrowScan *scan, int64_t column, VarveError *error) {
    struct ArrowSchema alone = scan->shown_schema;
    alone.children += column;
    alone.n_children = 1;
    duckdb_arrow_converted_schema converted = NULL;
    duckdb_error_data problem =
        duckdb_schema_from_arrow(vv_embedded_connection(scan->engine), &alone, &converted);
    const bool is_known = problem == NULL;
    duckdb_destroy_arrow_converted_schema(&converted);
    duckdb_destroy_error_data(&problem);
    return is_known || refuse_type(scan->given_schema.children[column], error);
}

VvEngine *vv_arrow_scan_open(VvArrowScan *scan, VarveError *error) {
    scan->engine = vv_embedded_open_scratch(scan->monitor, error);
    bool is_sound = scan->engine != NULL;
    for (int64_t i = 0; is_sound && i < scan->given_schema.n_children; i++) {
        is_sound = check_type(scan, i, error);
    }
    is_sound = is_sound && vv_sql_run(&(VvSql){scan->engine, NULL, error}, SQL(engine, scan_whole));
    if (is_sound && duckdb_arrow_scan(vv_embedded_connection(scan->engine), VV_ARROW_VIEW,
                                      (duckdb_arrow_stream)&scan->shown) != DuckDBSuccess) {
        is_sound = vv_fail(error, VARVE_FAILURE, "cannot hand the frame to the embedded engine");
    }
    return is_sound ? scan->engine : NULL;
}

VvOk vv_arrow_scan_finish(const VvArrowScan *scan, int64_t *rows, VarveError *error) {
    *rows = scan->has_ended ? scan->rows : -1;
    if (scan->failure.status != VARVE_OK) {
        *error = scan->failure;
    }
    return scan->failure.status == VARVE_OK;
}
