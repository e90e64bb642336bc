/* Writes values into DuckDB's vectors. */
#ifndef VV_READ_VECTORS_H
#define VV_READ_VECTORS_H

#include <duckdb.h>
#include <string.h>

#include "read/values.h"

typedef enum {
    VV_AS_BYTES,
    VV_AS_BOOLEAN,
    VV_AS_INT32,
    VV_AS_INT64,
    VV_AS_DOUBLE,
    VV_AS_DECIMAL16,
    VV_AS_DECIMAL32,
    VV_AS_DECIMAL64,
    VV_AS_DECIMAL128
} VvStorage;

typedef struct {
    VvStorage storage;
    duckdb_vector vector;
    void *data;
} VvVectorWriter;

/* The caller destroys it. */
duckdb_logical_type vv_logical_type(VvType type);
VvVectorWriter vv_vector_writer(duckdb_vector vector);

/* A long text is not copied, so it must last until DuckDB asks the thread for its next chunk.
 * Operators that keep a value beyond that make their own copy. */
static inline void vv_string_set(duckdb_string_t *string, VvSlice bytes) {
    *string = (duckdb_string_t){.value.inlined.length = (uint32_t)bytes.length};
    if (bytes.length <= sizeof string->value.inlined.inlined) {
        memcpy(string->value.inlined.inlined, bytes.text, bytes.length);
    } else {
        memcpy(string->value.pointer.prefix, bytes.text, sizeof string->value.pointer.prefix);
        string->value.pointer.ptr = (char *)bytes.text;
    }
}

static inline void vv_vector_write(const VvVectorWriter *vector, size_t row, const VvValue *value) {
    if (value->is_null) {
        duckdb_vector_ensure_validity_writable(vector->vector);
        duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector->vector), row);
        return;
    }
    switch (vector->storage) {
    case VV_AS_BYTES:
        vv_string_set((duckdb_string_t *)vector->data + row, value->bytes);
        break;
    case VV_AS_BOOLEAN:
        ((bool *)vector->data)[row] = value->integer != 0;
        break;
    case VV_AS_INT32:
        ((int32_t *)vector->data)[row] = (int32_t)value->integer;
        break;
    case VV_AS_INT64:
        ((int64_t *)vector->data)[row] = value->integer;
        break;
    case VV_AS_DOUBLE:
        ((double *)vector->data)[row] = value->real;
        break;
    case VV_AS_DECIMAL16:
        ((int16_t *)vector->data)[row] = (int16_t)value->unscaled;
        break;
    case VV_AS_DECIMAL32:
        ((int32_t *)vector->data)[row] = (int32_t)value->unscaled;
        break;
    case VV_AS_DECIMAL64:
        ((int64_t *)vector->data)[row] = (int64_t)value->unscaled;
        break;
    case VV_AS_DECIMAL128:
        ((duckdb_hugeint *)vector->data)[row] =
            (duckdb_hugeint){(uint64_t)value->unscaled, (int64_t)(value->unscaled >> 64)};
        break;
    }
}

#endif
