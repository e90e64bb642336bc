#include "engine/arrow/batch.h"

#include <string.h>

#include "engine/duckdb/duckdb.h"

/* A batch ends with the chunk that takes it past either. */
enum { BATCH_ROWS = 128 * 1024, BATCH_BYTES = 32 * 1024 * 1024 };
/* Arrow's buffers of a column. Those of text and binary values hold offsets as their values. */
enum { VALIDITY, VALUES, BYTES, BUFFERS };

typedef struct {
    VarveType kind;
    int64_t nulls;
    GString *buffers[BUFFERS];
    const void *exported[BUFFERS];
} Column;

struct VvBatch {
    size_t length, width;
    Column columns[];
};

static bool is_string(VarveType kind) {
    return kind == VARVE_TEXT || kind == VARVE_JSON || kind == VARVE_BINARY;
}

static bool has_offsets(VarveType kind) {
    return is_string(kind) || kind == VARVE_UUID;
}

static void *extend(GString *buffer, size_t bytes) {
    return g_string_set_size(buffer, buffer->len + bytes)->str + buffer->len - bytes;
}

/* Makes it a bitmap of so many rows, whose new bits are set. */
static void extend_bits(GString *bitmap, size_t rows) {
    const size_t more = (rows + CHAR_BIT - 1) / CHAR_BIT - bitmap->len;
    memset(extend(bitmap, more), UCHAR_MAX, more);
}

static void clear_bit(GString *bitmap, size_t row) {
    ((unsigned char *)bitmap->str)[row / CHAR_BIT] &= ~(1U << row % CHAR_BIT);
}

/* Each of these appends the chunk's rows of a vector to a column that has `before` rows. */

static void append_validity(Column *column, size_t before, const VvVector *vector, VvChunk chunk) {
    extend_bits(column->buffers[VALIDITY], before + chunk.count);
    for (size_t i = 0; vector->validity != NULL && i < chunk.count; i++) {
        if (vv_vector_is_null(vector, chunk.first + i)) {
            clear_bit(column->buffers[VALIDITY], before + i);
            column->nulls++;
        }
    }
}

static void append_booleans(Column *column, size_t before, const VvVector *vector, VvChunk chunk) {
    extend_bits(column->buffers[VALUES], before + chunk.count);
    for (size_t i = 0; i < chunk.count; i++) {
        if (((const char *)vector->data)[chunk.first + i] == 0) {
            clear_bit(column->buffers[VALUES], before + i);
        }
    }
}

static size_t string_bytes(const VvVector *vector, VvChunk chunk) {
    size_t bytes = 0;
    for (size_t row = chunk.first; row < chunk.first + chunk.count; row++) {
        bytes += vv_vector_is_null(vector, row) ? 0 : vv_vector_string(vector, row).length;
    }
    return bytes;
}

static void append_strings(Column *column, const VvVector *vector, VvChunk chunk) {
    GString *bytes = column->buffers[BYTES];
    size_t end = bytes->len;
    extend(bytes, string_bytes(vector, chunk));
    int32_t *ends = extend(column->buffers[VALUES], chunk.count * sizeof *ends);
    for (size_t i = 0; i < chunk.count; i++) {
        if (!vv_vector_is_null(vector, chunk.first + i)) {
            const VvCell string = vv_vector_string(vector, chunk.first + i);
            memcpy(bytes->str + end, string.text, string.length);
            end += string.length;
        }
        ends[i] = (int32_t)end;
    }
}

static void append_integers(Column *column, const VvVector *vector, VvChunk chunk) {
    int64_t *values = extend(column->buffers[VALUES], chunk.count * sizeof *values);
    for (size_t i = 0; i < chunk.count; i++) {
        values[i] = (int64_t)vv_vector_whole(vector, chunk.first + i);
    }
}

static void append_decimals(Column *column, const VvVector *vector, VvChunk chunk) {
    VvWide *values = extend(column->buffers[VALUES], chunk.count * sizeof *values);
    for (size_t i = 0; i < chunk.count; i++) {
        values[i] = vv_vector_whole(vector, chunk.first + i);
    }
}

static void append_uuids(Column *column, const VvVector *vector, VvChunk chunk) {
    int32_t *ends = extend(column->buffers[VALUES], chunk.count * sizeof *ends);
    for (size_t i = 0; i < chunk.count; i++) {
        const VvUuidText uuid = vv_uuid_text(vv_vector_uuid(vector, chunk.first + i));
        g_string_append_len(column->buffers[BYTES], uuid.text,
                            vv_vector_is_null(vector, chunk.first + i) ? 0 : VV_UUID_LENGTH);
        ends[i] = (int32_t)column->buffers[BYTES]->len;
    }
}

static void append_values(Column *column, size_t before, const VvVector *vector, VvChunk chunk) {
    if (is_string(column->kind)) {
        append_strings(column, vector, chunk);
    } else if (column->kind == VARVE_BOOLEAN) {
        append_booleans(column, before, vector, chunk);
    } else if (column->kind == VARVE_DECIMAL) {
        append_decimals(column, vector, chunk);
    } else if (column->kind == VARVE_UUID) {
        append_uuids(column, vector, chunk);
    } else if (column->kind == VARVE_INTEGER && vector->type != DUCKDB_TYPE_BIGINT) {
        append_integers(column, vector, chunk);
    } else {
        const size_t size = vv_vector_value_size(vector);
        g_string_append_len(column->buffers[VALUES],
                            (const char *)vector->data + chunk.first * size,
                            (gssize)(chunk.count * size));
    }
}

static VvBatch *new_batch(const VarveRows *rows) {
    const size_t width = varve_rows_width(rows);
    VvBatch *batch = g_atomic_rc_box_alloc0(sizeof *batch + width * sizeof(Column));
    batch->width = width;
    for (size_t i = 0; i < width; i++) {
        Column *column = &batch->columns[i];
        column->kind = varve_rows_exact_type(rows, i);
        for (size_t j = 0; j < BUFFERS; j++) {
            column->buffers[j] = g_string_new("");
        }
        if (has_offsets(column->kind)) {
            *(int32_t *)extend(column->buffers[VALUES], sizeof(int32_t)) = 0;
        }
    }
    return batch;
}

static void clear_batch(void *data) {
    VvBatch *batch = data;
    for (size_t i = 0; i < batch->width * BUFFERS; i++) {
        g_string_free(batch->columns[i / BUFFERS].buffers[i % BUFFERS], TRUE);
    }
}

void vv_batch_release(VvBatch *batch) {
    g_atomic_rc_box_release_full(batch, clear_batch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvBatch, vv_batch_release)

static bool is_full(const VvBatch *batch) {
    size_t bytes = 0;
    for (size_t i = 0; i < batch->width * BUFFERS; i++) {
        bytes += batch->columns[i / BUFFERS].buffers[i % BUFFERS]->len;
    }
    return batch->length >= BATCH_ROWS || bytes >= BATCH_BYTES;
}

/* The start of the chunk that offsets of 32 bits can reach. */
static VvChunk within_reach(const VvBatch *batch, VvChunk chunk) {
    for (size_t i = 0; i < batch->width; i++) {
        const Column *column = &batch->columns[i];
        while (is_string(column->kind) &&
               column->buffers[BYTES]->len + string_bytes(&chunk.vectors[i], chunk) > INT32_MAX) {
            chunk.count /= 2;
        }
    }
    return chunk;
}

static VvOk append(VvBatch *batch, VvChunk *rest, VarveError *error) {
    const VvChunk chunk = within_reach(batch, *rest);
    if (chunk.count == 0) {
        vv_fail(error, VARVE_FAILURE, "a value of the result is too large for Arrow's 2 GiB");
        return vv_hint(error, "select a part of it");
    }
    for (size_t i = 0; i < batch->width; i++) {
        append_validity(&batch->columns[i], batch->length, &chunk.vectors[i], chunk);
        append_values(&batch->columns[i], batch->length, &chunk.vectors[i], chunk);
    }
    batch->length += chunk.count;
    rest->first += chunk.count;
    rest->count -= chunk.count;
    return true;
}

VvBatch *vv_batch_read(VarveRows *rows, VvChunk *rest, VarveError *error) {
    g_autoptr(VvBatch) batch = new_batch(rows);
    while (!is_full(batch) && (rest->count > 0 || vv_rows_next_chunk(rows, rest, error))) {
        if (!append(batch, rest, error)) {
            return NULL;
        }
    }
    for (size_t i = 0; i < batch->width * BUFFERS; i++) {
        Column *column = &batch->columns[i / BUFFERS];
        column->exported[i % BUFFERS] = column->buffers[i % BUFFERS]->str;
    }
    return batch->length > 0 && vv_rows_ok(rows) ? g_steal_pointer(&batch) : NULL;
}

int64_t vv_batch_length(const VvBatch *batch) {
    return (int64_t)batch->length;
}

/* A consumer may have moved a child out, and so each keeps the batch itself. */
static void release_array(struct ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release != NULL) {
            array->children[i]->release(array->children[i]);
        }
        g_free(array->children[i]);
    }
    g_free(array->children);
    vv_batch_release(array->private_data);
    array->release = NULL;
}

void vv_batch_export(VvBatch *batch, struct ArrowArray *array) {
    static const void *no_validity[1];
    *array = (struct ArrowArray){.length = vv_batch_length(batch),
                                 .n_buffers = 1,
                                 .buffers = no_validity,
                                 .n_children = (int64_t)batch->width,
                                 .children = g_new(struct ArrowArray *, batch->width),
                                 .release = release_array,
                                 .private_data = g_atomic_rc_box_acquire(batch)};
    for (size_t i = 0; i < batch->width; i++) {
        Column *column = &batch->columns[i];
        const struct ArrowArray child = {.length = array->length,
                                         .null_count = column->nulls,
                                         .n_buffers = has_offsets(column->kind) ? BUFFERS : BYTES,
                                         .buffers = column->exported,
                                         .release = release_array,
                                         .private_data = g_atomic_rc_box_acquire(batch)};
        array->children[i] = g_memdup2(&child, sizeof child);
    }
}
