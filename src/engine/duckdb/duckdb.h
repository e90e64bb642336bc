/* What a server's driver and Arrow need to bring rows out of the embedded DuckDB: its errors, and
 * the values of a flat vector. Code above engine/ uses engine/embedded.h. */
#ifndef VV_ENGINE_DUCKDB_DUCKDB_H
#define VV_ENGINE_DUCKDB_DUCKDB_H

#include <duckdb.h>

#include "base/monitor.h"
#include "base/rows.h"
#include "base/value.h"

/* Turns DuckDB's message, which may be NULL, into the error. Returns false. */
bool vv_duck_fail(VvMonitor *monitor, const char *message, VarveError *error);
/* For a streamed result that was left half read. DuckDB would keep its tasks until the next
 * statement, and they use the input, which its owner may be about to free. */
void vv_duck_end_tasks(duckdb_connection connection);

__extension__ typedef __int128 VvWide;
__extension__ typedef unsigned __int128 VvUnsignedWide;

typedef struct VvVector {
    duckdb_type type;
    duckdb_type storage; /* differs from `type` for decimals */
    int scale;
    void *data;
    const uint64_t *validity;
} VvVector;

typedef enum {
    VV_FOR_PEOPLE, /* as varve_rows_text promises */
    VV_CANONICAL,  /* as it is hashed */
} VvTextForm;

VvVector vv_vector_open(duckdb_vector vector);
/* Whether vv_vector_text can print the type. */
bool vv_vector_prints(duckdb_type type);
/* The text of a value that is not NULL. It lies in the vector or in `buffer`, and is not always
 * NUL-terminated. */
VvCell vv_vector_text(const VvVector *vector, idx_t row, VvTextForm form, GString *buffer);
/* The bytes of each value of such a type, or of a timestamp in nanoseconds. 0 for strings. */
size_t vv_vector_value_size(const VvVector *vector);
/* An integer, or a decimal without its point. */
VvWide vv_vector_whole(const VvVector *vector, idx_t row);
/* DuckDB keeps a uuid with this bit flipped, so that it sorts as a signed number. */
#define VV_DUCK_UUID_FLIP ((VvUuid)1 << 127U)
VvUuid vv_vector_uuid(const VvVector *vector, idx_t row);
/* The shortest text that reads back as the same number, NUL-terminated in `buffer`. */
VvCell vv_double_text(double number, GString *buffer);
VvCell vv_hex_text(VvCell bytes, GString *buffer);
/* For the rare value that only DuckDB can spell. Destroys it. */
VvCell vv_engine_text(duckdb_value value, GString *buffer);

static inline bool vv_vector_is_null(const VvVector *vector, idx_t row) {
    return vector->validity != NULL && ((vector->validity[row / 64] >> (row % 64)) & 1U) == 0;
}

static inline VvCell vv_vector_string(const VvVector *vector, idx_t row) {
    const duckdb_string_t *string = (const duckdb_string_t *)vector->data + row;
    uint32_t length = string->value.inlined.length;
    bool is_inlined = length <= sizeof string->value.inlined.inlined;
    return (VvCell){is_inlined ? string->value.inlined.inlined : string->value.pointer.ptr, length};
}

/* Writes the digits of `number` so that they end before `end`, and returns their start. */
static inline char *vv_digits_before(char *end, uint64_t number) {
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return end;
}

#endif
