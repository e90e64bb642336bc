/* A set of ids that a scan can test several times faster than a join would. It lives here because
 * DuckDB copies a constant once for each chunk of rows. */
#include "engine/duckdb/connection.h"

enum { WORD_BITS = 64 };

static void clear_marks(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    GArray *words = duckdb_scalar_function_get_extra_info(info);
    const VvVector highest = vv_duck_argument(input, 0);
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(input); row++) {
        const uint32_t id = (uint32_t)((const int64_t *)highest.data)[row];
        g_array_set_size(g_array_set_size(words, 0), id / WORD_BITS + 1);
        ((bool *)duckdb_vector_get_data(output))[row] = true;
    }
}

static void set_marks(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    const GArray *words = duckdb_scalar_function_get_extra_info(info);
    const VvVector ids = vv_duck_argument(input, 0);
    bool *is_new = duckdb_vector_get_data(output);
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(input); row++) {
        const uint64_t id = ((const uint64_t *)ids.data)[row];
        if (vv_vector_is_null(&ids, row) || id / WORD_BITS >= words->len) {
            duckdb_scalar_function_set_error(info, "an id lies beyond the marks");
            return;
        }
        const uint64_t bit = UINT64_C(1) << id % WORD_BITS;
        is_new[row] = (__atomic_fetch_or(&g_array_index(words, uint64_t, id / WORD_BITS), bit,
                                         __ATOMIC_RELAXED) &
                       bit) == 0;
    }
}

static void test_marks(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    const GArray *marks = duckdb_scalar_function_get_extra_info(info);
    const uint64_t *words = (const uint64_t *)marks->data;
    const size_t count = marks->len;
    const uint64_t *ids = vv_duck_argument(input, 0).data;
    bool *is_set = duckdb_vector_get_data(output);
    for (idx_t row = 0, rows = duckdb_data_chunk_get_size(input); row < rows; row++) {
        const uint64_t id = ids[row];
        is_set[row] = id / WORD_BITS < count && (words[id / WORD_BITS] >> id % WORD_BITS & 1) != 0;
    }
}

bool vv_duck_define_marks(VvDuck *duck) {
    duck->marks = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    VvDuckFunction functions[] = {
        {"varve_clear_marks", clear_marks, .has_effects = true},
        {"varve_mark", set_marks, .has_effects = true},
        {"varve_is_marked", test_marks, .has_effects = false},
    };
    bool are_defined = true;
    for (size_t i = 0; are_defined && i < G_N_ELEMENTS(functions); i++) {
        functions[i].parameters[0] = DUCKDB_TYPE_BIGINT;
        functions[i].result = DUCKDB_TYPE_BOOLEAN;
        functions[i].context = duck->marks;
        are_defined = vv_duck_define(duck->connection, &functions[i]);
    }
    return are_defined;
}
