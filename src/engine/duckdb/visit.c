/* Shows the rows of a query to C while the engine's threads have them at hand. */
#include "engine/duckdb/connection.h"
#include "engine/embedded.h"

void vv_visited_row(const VvVisitedChunk *chunk, size_t row, VvCell *cells) {
    for (size_t i = 0; i < chunk->columns; i++) {
        const VvVector *vector = &chunk->vectors[i];
        const size_t size = chunk->value_sizes[i];
        if (vv_vector_is_null(vector, row)) {
            cells[i] = (VvCell){0};
        } else {
            cells[i] = size > 0 ? (VvCell){(const char *)vector->data + row * size, size}
                                : vv_vector_string(vector, row);
        }
    }
}

static void visit_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    const VvVisitor *visitor = duckdb_scalar_function_get_extra_info(info);
    const size_t rows = duckdb_data_chunk_get_size(input);
    const size_t count = duckdb_data_chunk_get_column_count(input);
    g_autofree VvVector *vectors = g_new(VvVector, count);
    g_autofree size_t *sizes = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        vectors[i] = vv_duck_argument(input, i);
        sizes[i] = vv_vector_value_size(&vectors[i]);
    }
    const int64_t *numbers = vectors[0].data;
    if (rows > 0 &&
        (numbers[rows - 1] != numbers[0] + (int64_t)rows - 1 ||
         !visitor->visit(visitor->context,
                         &(VvVisitedChunk){numbers[0], rows, count - 1, vectors + 1, sizes + 1}))) {
        duckdb_scalar_function_set_error(info, "the visit has stopped");
    }
    memset(duckdb_vector_get_data(output), true, rows);
}

bool vv_embedded_define_visit(VvEngine *embedded, VvVisitor *visitor) {
    const VvDuckFunction function = {.name = "varve_visit",
                                     .compute = visit_rows,
                                     .parameters = {DUCKDB_TYPE_BIGINT},
                                     .further = DUCKDB_TYPE_ANY,
                                     .result = DUCKDB_TYPE_BOOLEAN,
                                     .context = visitor,
                                     .has_effects = true};
    return vv_duck_define(vv_embedded_connection(embedded), &function);
}
