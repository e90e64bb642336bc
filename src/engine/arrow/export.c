/* A result as an Arrow stream: of open rows, or of a frame that holds them all. */
#include <errno.h>

#include "engine/arrow/batch.h"
#include "engine/arrow/heading.h"
#include "engine/embedded.h"

struct VarveFrame {
    VvArrowHeading *heading;
    GPtrArray *batches;
    int64_t length;
};

typedef struct {
    VvArrowHeading *heading;
    VarveRows *rows; /* NULL once they have ended, and for a frame */
    VvChunk rest;
    GPtrArray *batches; /* a frame's, or NULL */
    guint next_batch;
    VarveError error;
    char *last_error;
} Export;

static void free_export(Export *export) {
    vv_arrow_heading_release(export->heading);
    varve_rows_free(export->rows);
    g_clear_pointer(&export->batches, g_ptr_array_unref);
    g_free(export->last_error);
    g_free(export);
}

/* Takes the rows. A server sends its values as text, which the embedded engine reads. */
static Export *export_rows(VarveRows *rows, VarveError *error) {
    vv_error_clear(error);
    if (rows == NULL || varve_rows_width(rows) == 0) {
        g_autoptr(VarveRows) none = rows != NULL ? rows : vv_rows_in_memory();
        return g_memdup2(&(Export){.heading = vv_arrow_heading_new(none, none)}, sizeof(Export));
    }
    g_autoptr(VarveRows) texts = vv_rows_have_chunks(rows) ? NULL : rows;
    VarveRows *typed = texts != NULL ? vv_cells_typed(texts, error) : rows;
    if (typed == NULL) {
        return NULL;
    }
    const Export export = {.heading = vv_arrow_heading_new(rows, typed), .rows = typed};
    return g_memdup2(&export, sizeof export);
}

/* NULL at the end, and from a failure on. */
static VvBatch *next_batch(Export *export) {
    if (export->batches != NULL && export->next_batch < export->batches->len) {
        return g_atomic_rc_box_acquire(export->batches->pdata[export->next_batch++]);
    }
    VvBatch *batch =
        export->rows != NULL ? vv_batch_read(export->rows, &export->rest, &export->error) : NULL;
    if (batch == NULL) {
        g_clear_pointer(&export->rows, varve_rows_free);
    }
    return batch;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    vv_arrow_heading_export(((Export *)stream->private_data)->heading, schema);
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
    Export *export = stream->private_data;
    VvBatch *batch = next_batch(export);
    *array = (struct ArrowArray){0};
    if (batch != NULL) {
        vv_batch_export(batch, array);
        vv_batch_release(batch);
    }
    return export->error.status == VARVE_OK ? 0 : EIO;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    Export *export = stream->private_data;
    const VarveError *error = &export->error;
    if (export->last_error == NULL && error->status != VARVE_OK) {
        export->last_error = g_strconcat(error->message, error->hint[0] != '\0' ? "\nhint: " : "",
                                         error->hint, NULL);
    }
    return export->last_error;
}

static void release(struct ArrowArrayStream *stream) {
    free_export(stream->private_data);
    stream->release = NULL;
}

/* For NULL, one that is released. */
static struct ArrowArrayStream stream_of(Export *export) {
    return (struct ArrowArrayStream){get_schema, get_next, get_last_error,
                                     export != NULL ? release : NULL, export};
}

VarveStatus varve_rows_to_arrow(VarveRows *rows, struct ArrowArrayStream *stream,
                                VarveError *error) {
    *stream = stream_of(export_rows(rows, error));
    return error->status;
}

VarveStatus varve_rows_to_frame(VarveRows *rows, VarveFrame **frame, VarveError *error) {
    Export *export = export_rows(rows, error);
    *frame = NULL;
    if (export == NULL) {
        return error->status;
    }
    VarveFrame *held = g_new0(VarveFrame, 1);
    held->heading = g_atomic_rc_box_acquire(export->heading);
    held->batches = g_ptr_array_new_with_free_func((GDestroyNotify)vv_batch_release);
    for (VvBatch *batch = NULL; (batch = next_batch(export)) != NULL;) {
        g_ptr_array_add(held->batches, batch);
        held->length += vv_batch_length(batch);
    }
    *error = export->error;
    free_export(export);
    if (error->status == VARVE_OK) {
        *frame = held;
    } else {
        varve_frame_free(held);
    }
    return error->status;
}

int64_t varve_frame_length(const VarveFrame *frame) {
    return frame->length;
}

void varve_frame_to_arrow(const VarveFrame *frame, struct ArrowArrayStream *stream) {
    const Export export = {.heading = g_atomic_rc_box_acquire(frame->heading),
                           .batches = g_ptr_array_ref(frame->batches)};
    *stream = stream_of(g_memdup2(&export, sizeof export));
}

void varve_frame_free(VarveFrame *frame) {
    if (frame != NULL) {
        vv_arrow_heading_release(frame->heading);
        g_ptr_array_unref(frame->batches);
        g_free(frame);
    }
}
